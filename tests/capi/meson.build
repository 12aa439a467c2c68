layer_tests += {'capi': files(
  'kiss_fourier_test.cpp',
)}
