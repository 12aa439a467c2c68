core_sources += files(
  'elementary.cpp',
  'linear.cpp',
  'prior.cpp',
  'random.cpp',
  'statistics.cpp',
)
