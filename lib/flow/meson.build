core_sources += files(
  'adam.cpp',
  'dense.cpp',
  'matching_loss.cpp',
  'matching_model.cpp',
  'matching_posterior.cpp',
  'matching_trainer.cpp',
  'matrix.cpp',
  'residual_net.cpp',
  'spline.cpp',
  'spline_flow.cpp',
  'trainer.cpp',
)
