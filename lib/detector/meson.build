core_sources += files(
  'antenna.cpp',
  'band.cpp',
  'conditioning.cpp',
  'constellation.cpp',
  'gps_time.cpp',
  'high_pass.cpp',
  'line_removal.cpp',
  'network.cpp',
  'noise.cpp',
  'noise_estimate.cpp',
  'site.cpp',
  'tdi_noise.cpp',
)
