disk_faults = shared_module('disk_faults', 'disk_faults.c', c_args: '-D_GNU_SOURCE')
host = executable('host', 'host.cpp',
  dependencies: knell.partial_dependency(includes: true),
  override_options: light_optimisation,
)

test('cli', find_program('env'),
  args: [
    get_option('python'), '-B', '-m', 'pytest', meson.current_source_dir(),
    '-p', 'no:cacheprovider', '--junit-xml', reports / 'cli.xml',
  ],
  env: test_environment + {'KNELL_BUILD': meson.project_build_root()},
  depends: [knell_command, flow_injections, disk_faults, host],
  priority: 1,
  timeout: 1800,
)
