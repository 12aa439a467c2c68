add_languages('fortran', native: false)

# In the order that they must be compiled. The last one alone needs libknell-io.
modules = [
  'knell_c', 'knell_base', 'knell_sampling', 'knell_flows', 'knell_ground', 'knell_space', 'knell',
]
if get_option('io')
  modules += 'knell_io'
endif
fortran_sources = []
foreach module : modules
  fortran_sources += files(module + '.f90')
endforeach

libknell_fortran = static_library('knell-fortran', fortran_sources,
  # Keeps every local variable on the stack, so that threads can share a likelihood.
  fortran_args: meson.get_compiler('fortran').get_supported_arguments('-frecursive'),
  pic: true,
  install: true,
)
installed += libknell_fortran
meson.override_dependency('knell-fortran',
  declare_dependency(link_with: libknell_fortran, dependencies: knell),
)

# Meson does not install module files. They suit one compiler, so the sources go along for others.
foreach module : modules
  installed += custom_target(
    output: module + '.mod',
    command: ['cp', libknell_fortran.full_path() + '.p' / module + '.mod', '@OUTPUT@'],
    depends: libknell_fortran,
    install: true,
    install_dir: get_option('includedir'),
    install_tag: 'devel',
  )
endforeach
install_data(fortran_sources,
  install_dir: get_option('datadir') / 'knell' / 'fortran',
  install_tag: 'devel',
)
