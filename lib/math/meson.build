core_sources += files(
  'calibration.cpp',
  'elementary.cpp',
  'lane_fft.cpp',
  'linear.cpp',
  'prior.cpp',
  'radix_two.cpp',
  'random.cpp',
  'simd_target.cpp',
  'spline.cpp',
  'statistics.cpp',
  'toeplitz.cpp',
)
