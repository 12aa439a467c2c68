layer_tests += {'io': files(
  'noise_file_test.cpp',
  'postmerger_reference_test.cpp',
  'strain_file_test.cpp',
  'tdi_series_file_test.cpp',
  'tdi_spectrum_file_test.cpp',
  'text_table_test.cpp',
  'waveform_file_test.cpp',
)}
