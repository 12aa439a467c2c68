project('consumer', 'c')
executable('gaussian', 'sample_gaussian.c',
  dependencies: dependency('knell', allow_fallback: true, default_options: 'io=false'),
)
executable('gaussian_static', 'sample_gaussian.c', dependencies: dependency('knell', static: true))
