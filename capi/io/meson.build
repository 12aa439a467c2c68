io_sources = files(
  'catalogue_file.cpp',
  'core_run.cpp',
  'hdf5.cpp',
  'noise_file.cpp',
  'sample_grid.cpp',
  'strain_file.cpp',
  'strain_hdf5.cpp',
  'strain_text.cpp',
  'tdi_columns.cpp',
  'tdi_hdf5.cpp',
  'tdi_series_file.cpp',
  'tdi_spectrum_file.cpp',
  'text_cells.cpp',
  'text_excerpt.cpp',
  'text_parts.cpp',
  'text_table.cpp',
  'waveform_file.cpp',
)
io_dependencies = [
  capi,
  dependency('absl_statusor'),
  dependency('absl_str_format'),
  dependency('hdf5', language: 'c', include_type: 'system'),
]

io_library = static_library('knell-capi-io', io_sources,
  dependencies: io_dependencies,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
io = declare_dependency(link_with: io_library, dependencies: io_dependencies)

subdir('campaign')

# Cases and results, built on libknell's C API. Their libraries' headers are slow to compile.
libknell_io = shared_library('knell-io',
  'api.cpp',
  'case.cpp',
  'case_folder.cpp',
  'case_network.cpp',
  'case_noise.cpp',
  'case_priors.cpp',
  'case_table.cpp',
  'files.cpp',
  'folder_stand_in.cpp',
  'flow_api.cpp',
  'inspiral_file.cpp',
  'mbhb_case.cpp',
  'mbhb_checks.cpp',
  'mbhb_model.cpp',
  'mbhb_simulation.cpp',
  'mbhb_times.cpp',
  'measured_noise.cpp',
  'points_file.cpp',
  'posterior_file.cpp',
  'posterior_hdf5.cpp',
  'posterior_json.cpp',
  'postmerger_case.cpp',
  'postmerger_checks.cpp',
  'postmerger_curves.cpp',
  'postmerger_evidence.cpp',
  'postmerger_gate.cpp',
  'postmerger_inspiral.cpp',
  'postmerger_model.cpp',
  'postmerger_ranges.cpp',
  'postmerger_time.cpp',
  'result.cpp',
  'result_file.cpp',
  'result_hdf5.cpp',
  'simulated_source.cpp',
  'simulation.cpp',
  campaign_sources,
  dependencies: [io, knell, dependency('nlohmann_json'), dependency('tomlplusplus')],
  kwargs: shared_library_options,
)
knell_io = declare_dependency(link_with: libknell_io, dependencies: knell)

# The internals that it shares with libknell are in libknell.a.
libknell_io_static = static_library('knell-io',
  objects: [
    libknell_io.extract_all_objects(recursive: false),
    io_library.extract_all_objects(recursive: false),
  ],
  install: true,
)

installed += [libknell_io, libknell_io_static]
meson.override_dependency('knell-io', knell_io, static: false)
