core_sources += files(
  'antenna.cpp',
  'band.cpp',
  'conditioning.cpp',
  'constellation.cpp',
  'gps_time.cpp',
  'high_pass.cpp',
  'network.cpp',
  'noise.cpp',
  'site.cpp',
  'tdi_noise.cpp',
)
