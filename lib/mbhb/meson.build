core_sources += files(
  'frames.cpp',
)
