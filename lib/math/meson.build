core_sources += files(
  'calibration.cpp',
  'elementary.cpp',
  'lane_fft.cpp',
  'linear.cpp',
  'prior.cpp',
  'random.cpp',
  'spline.cpp',
  'statistics.cpp',
)
