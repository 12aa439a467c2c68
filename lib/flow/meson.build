core_sources += files(
  'adam.cpp',
  'dense.cpp',
  'matrix.cpp',
  'spline.cpp',
  'spline_flow.cpp',
  'trainer.cpp',
)
