core_sources += files(
  'noise_curves.cpp',
  'phenomd_tables.cpp',
)
