core_sources += files(
  'waveform.cpp',
)
