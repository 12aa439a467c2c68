# The shell's internals are static libraries, which the tests link. The shared libraries add the C
# functions, and export those alone.
capi_sources = files(
  'boundary.cpp',
  'checkpoint.cpp',
  'digest.cpp',
  'flow_format.cpp',
  'kiss_fourier.cpp',
  'memory.cpp',
  'safetensors.cpp',
  'text.cpp',
  'thread_pool.cpp',
)
capi_dependencies = [
  core,
  dependency('threads'),
  dependency('nlohmann_json').partial_dependency(compile_args: true),
  dependency('libxxhash').partial_dependency(compile_args: true),
]

capi_library = static_library('knell-capi', capi_sources,
  dependencies: capi_dependencies,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
capi = declare_dependency(link_with: capi_library, dependencies: capi_dependencies)

version_parts = meson.project_version().split('.')
version_number = 0
foreach part : version_parts
  version_number = 100 * version_number + part.to_int()
endforeach

exports = meson.current_source_dir() / 'exports.map'
shared_library_options = {
  'version': meson.project_version(),
  'soversion': version_parts[0],
  'gnu_symbol_visibility': 'inlineshidden',
  'link_args': ['-Wl,--version-script=' + exports, '-Wl,--gc-sections'],
  'link_depends': exports,
  # The C functions check and pass on arguments; the time goes elsewhere.
  'override_options': light_optimisation,
  'install': true,
  'install_rpath': '$ORIGIN',
}

libknell = shared_library('knell',
  'api/flow.cpp',
  'api/foreground.cpp',
  'api/gated_data.cpp',
  'api/inspiral.cpp',
  'api/mbhb.cpp',
  'api/mbhb_fit.cpp',
  'api/mbhb_flow.cpp',
  'api/mbhb_source.cpp',
  'api/network.cpp',
  'api/network_signal.cpp',
  'api/noise_estimate.cpp',
  'api/observatory.cpp',
  'api/pool.cpp',
  'api/postmerger.cpp',
  'api/postmerger_source.cpp',
  'api/prior.cpp',
  'api/sampler.cpp',
  'api/selftest.cpp',
  'api/subset_fits.cpp',
  'api/tdi_data.cpp',
  'api/trainer.cpp',
  'api/version.cpp',
  'api/workspace.cpp',
  'selftest/checks.cpp',
  'selftest/problems.cpp',
  cpp_args: [
    '-DKNELL_PROJECT_VERSION=@0@'.format(version_number),
    '-DKNELL_PROJECT_VERSION_TEXT="@0@"'.format(meson.project_version()),
  ],
  dependencies: capi,
  kwargs: shared_library_options,
)
knell = declare_dependency(link_with: libknell, include_directories: 'include')

# The static library repacks the same objects.
objects = []
foreach library : [libknell, capi_library, core_library]
  objects += library.extract_all_objects(recursive: false)
endforeach
libknell_static = static_library('knell', objects: objects, install: true)
knell_static = declare_dependency(
  link_with: libknell_static,
  include_directories: 'include',
  dependencies: capi.partial_dependency(link_args: true),
)

install_headers('include/knell.h')
installed += [libknell, libknell_static]
meson.override_dependency('knell', knell, static: false)
meson.override_dependency('knell', knell_static, static: true)
