command_options = {
  'override_options': light_optimisation,
  'install': true,
  'install_rpath': '$ORIGIN' / '..' / get_option('libdir'),
}
command_library = static_library('knell-command', 'campaign_work.cpp', 'progress.cpp',
  dependencies: knell_io,
  override_options: light_optimisation,
)

# MPI's libraries are slow to load, so the command leaves them to a second program.
commands = []
mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if mpi.found()
  commands += executable('knell-mpi', 'mpi_main.cpp',
    cpp_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'],
    link_with: command_library,
    dependencies: [knell_io, mpi, dependency('threads')],
    kwargs: command_options,
  )
endif

knell_command = executable('knell', 'campaign.cpp', 'commands.cpp', 'main.cpp', 'train.cpp',
  cpp_args: '-DKNELL_HAS_MPI=@0@'.format(mpi.found().to_int()),
  link_with: command_library,
  link_depends: commands,
  dependencies: [knell_io, dependency('CLI11', include_type: 'system')],
  kwargs: command_options,
)
commands += knell_command
