# The shell's code is built as static libraries, which the tests link, and then wrapped in shared
# libraries that export the C API alone.
capi_sources = files(
  'kiss_fourier.cpp',
)
capi_dependencies = [core, dependency('threads'), dependency('absl_strings')]

capi_library = static_library('knell-capi', capi_sources,
  dependencies: capi_dependencies,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
capi = declare_dependency(link_with: capi_library, dependencies: capi_dependencies)

subdir('io')
