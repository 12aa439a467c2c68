project('consumer', 'c')
executable('waveform', 'waveform.c',
  dependencies: dependency('knell', allow_fallback: true, default_options: 'io=false'),
)
executable('waveform_static', 'waveform.c', dependencies: dependency('knell', static: true))
