executable('sampler_evidence', 'sampler_evidence.cpp', dependencies: core)
executable('likelihood_speed', 'likelihood_speed.cpp',
  dependencies: [knell_io, io, dependency('benchmark', include_type: 'system')],
)
executable('foreground_cost', 'foreground_cost.cpp',
  dependencies: [knell, dependency('gtest')],
  include_directories: root_include,
  override_options: light_optimisation,
)
flow_injections = executable('flow_injections', 'flow_injections.cpp',
  dependencies: [io, knell_io],
  override_options: light_optimisation,
)
executable('flow_throughput', 'flow_throughput.cpp', dependencies: capi)
