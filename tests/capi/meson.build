layer_tests += {'capi': files(
  'internals_test.cpp',
  'kiss_fourier_test.cpp',
  'mbhb_test.cpp',
  'postmerger_test.cpp',
  'sampler_test.cpp',
)}
