core_sources += files(
  'noise_curves.cpp',
)
