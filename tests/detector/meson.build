layer_tests += {'detector': files(
  'antenna_test.cpp',
  'band_test.cpp',
  'conditioning_test.cpp',
  'network_test.cpp',
  'noise_test.cpp',
  'tdi_noise_test.cpp',
)}
