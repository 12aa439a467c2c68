python = import('python').find_installation(pure: false)

glue = custom_target(
  input: ['make_glue.py', meson.project_source_root() / 'capi/include/knell.h'],
  output: 'glue.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

# Both libraries are linked in and hidden, so that no other copy of knell can take their place.
module_exports = meson.current_source_dir() / 'exports.map'
module = python.extension_module('_capi', glue,
  objects: [libknell.extract_all_objects(recursive: false),
            libknell_io.extract_all_objects(recursive: false)],
  dependencies: [io, dependency('tomlplusplus'), knell.partial_dependency(includes: true),
                 python.dependency()],
  link_args: ['-Wl,--version-script=' + module_exports, '-Wl,--gc-sections'],
  link_depends: module_exports,
  link_language: 'cpp',
  override_options: light_optimisation + ['warning_level=0'],
  install: true,
  install_tag: 'python-runtime',
  subdir: 'knell',
)
alias_target('python-package', module)

install_subdir('knell',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_directories: ['__pycache__', 'bilby/__pycache__', 'report/__pycache__'],
)
