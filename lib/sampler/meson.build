core_sources += files(
  'periodic_cut.cpp',
  'preconditioner.cpp',
  'student_t.cpp',
  'whitening.cpp',
  'convergence.cpp',
  'evidence.cpp',
  'flow_moves.cpp',
  'gaussian_mixture.cpp',
  'gaussian_mixture_kernel.cpp',
  'history.cpp',
  'sampler.cpp',
  'trace.cpp',
)
