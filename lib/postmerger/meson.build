core_sources += files(
  'amplitude_kernel.cpp',
  'amplitude_prior.cpp',
  'label_swaps.cpp',
  'likelihood.cpp',
  'likelihood_kernel.cpp',
  'moves.cpp',
  'network_weights.cpp',
  'projection_kernel.cpp',
  'spectral_peak_kernel.cpp',
  'walker.cpp',
  'waveform.cpp',
)
