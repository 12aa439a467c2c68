core_sources += files(
  'frames.cpp',
  'grid.cpp',
  'trace.cpp',
)
