layer_tests += {'inference': files(
  '../support/allocation_counter.cpp',
  'allocation_test.cpp',
  'mbhb_fit_test.cpp',
  'postmerger_fit_test.cpp',
  'subset_evidence_test.cpp',
)}
