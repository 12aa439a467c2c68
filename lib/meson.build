core_dependencies = [
  dependency('absl_span'),
  dependency('absl_function_ref'),
  dependency('eigen3', include_type: 'system'),
  dependency('libhwy'),
]

core_sources = []
foreach layer : ['data', 'math', 'flow', 'sampler', 'detector', 'postmerger', 'mbhb', 'galaxy',
                 'inference']
  subdir(layer)
endforeach

core_library = static_library('knell-core', core_sources,
  include_directories: root_include,
  dependencies: core_dependencies,
  cpp_args: ['-fno-exceptions', core_instrumentation],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
core = declare_dependency(
  link_with: core_library,
  include_directories: root_include,
  dependencies: core_dependencies,
)
