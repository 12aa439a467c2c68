core_sources += files(
  'elementary.cpp',
  'lane_fft.cpp',
  'linear.cpp',
  'prior.cpp',
  'random.cpp',
  'spline.cpp',
  'statistics.cpp',
)
