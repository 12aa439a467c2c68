io_sources = files(
  'core_run.cpp',
  'noise_file.cpp',
  'strain_file.cpp',
  'text_cells.cpp',
  'text_table.cpp',
  'waveform_file.cpp',
)
io_dependencies = [
  capi,
  dependency('absl_statusor'),
  dependency('absl_str_format'),
  dependency('hdf5', language: 'c', include_type: 'system'),
]

io_library = static_library('knell-capi-io', io_sources,
  dependencies: io_dependencies,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
io = declare_dependency(link_with: io_library, dependencies: io_dependencies)
