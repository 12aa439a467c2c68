io_sources = files(
)
io_dependencies = [
  capi,
  dependency('absl_str_format'),
  dependency('hdf5', language: 'c', include_type: 'system'),
]

io_library = static_library('knell-capi-io', io_sources,
  dependencies: io_dependencies,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
io = declare_dependency(link_with: io_library, dependencies: io_dependencies)
