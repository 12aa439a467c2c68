# How other builds find the installed libraries: pkg-config and CMake.

# What a static library needs is spelt out, so that users of a shared one need no other .pc file.
pkg_config = find_program('pkg-config')
needs = {'knell': ['libhwy', 'absl_span']}
if get_option('io')
  needs += {'knell-io': ['hdf5', 'tomlplusplus', 'absl_statusor', 'absl_str_format']}
endif
static_flags = {}
foreach name, packages : needs
  flags = run_command(pkg_config, '--static', '--libs', packages, check: true).stdout().split()
  static_flags += {name: flags + ['-lstdc++', '-lm', '-pthread']}
endforeach

pkgconfig = import('pkgconfig')
descriptions = {'knell': 'Parameter estimation for gravitational-wave mergers'}
if get_option('io')
  descriptions += {'knell-io': 'Case files and results for knell'}
endif
if get_option('fortran')
  descriptions += {'knell-fortran': 'The Fortran module of knell'}
endif
foreach name, description : descriptions
  pkgconfig.generate(
    name: name,
    description: description,
    requires: name == 'knell' ? [] : ['knell'],
    libraries: ['-L${libdir}', '-l' + name],
    libraries_private: static_flags.get(name, []),
  )
endforeach

libdir_to_prefix = '.'
foreach folder : get_option('libdir').split('/')
  libdir_to_prefix = libdir_to_prefix / '..'
endforeach
cmake_values = {
  'VERSION': meson.project_version(),
  'MAJOR_VERSION': version_parts[0],
  'LIBDIR_TO_PREFIX': libdir_to_prefix,
  'INCLUDEDIR': get_option('includedir'),
  'KNELL_STATIC_FLAGS': ' '.join(static_flags['knell']),
  'KNELL_IO_STATIC_FLAGS': ' '.join(static_flags.get('knell-io', [])),
}
foreach name : ['knell-config.cmake', 'knell-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: cmake_values,
    format: 'cmake@',
    install_dir: get_option('libdir') / 'cmake' / 'knell',
    install_tag: 'devel',
  )
endforeach
