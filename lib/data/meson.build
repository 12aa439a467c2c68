core_sources += files(
  'noise_curves.cpp',
  'phenomd_tables.cpp',
)

taiji_flow = files('flow/taiji.safetensors')
core_sources += custom_target('trained_flow',
  input: ['embed.py', taiji_flow],
  output: 'trained_flow.cpp',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@'],
)
install_data(taiji_flow, install_dir: get_option('datadir') / 'knell')
