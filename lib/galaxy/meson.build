core_sources += files(
  'period.cpp',
  'population.cpp',
  'response.cpp',
  'series.cpp',
  'snr.cpp',
  'summation.cpp',
)
