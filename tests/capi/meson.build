layer_tests += {'capi': files(
  '../support/allocation_counter.cpp',
  'flow_test.cpp',
  'internals_test.cpp',
  'kiss_fourier_test.cpp',
  'mbhb_test.cpp',
  'postmerger_test.cpp',
  'sampler_test.cpp',
  'selftest_test.cpp',
  'workspace_test.cpp',
)}
