knell_command = executable('knell', 'commands.cpp', 'main.cpp', 'progress.cpp', 'train.cpp',
  dependencies: [knell_io, dependency('CLI11', include_type: 'system')],
  override_options: light_optimisation,
  install: true,
  install_rpath: '$ORIGIN' / '..' / get_option('libdir'),
)
