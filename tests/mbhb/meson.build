layer_tests += {'mbhb': files(
  'frames_test.cpp',
  'nulls_test.cpp',
  'series_test.cpp',
  'signal_test.cpp',
  'sky_test.cpp',
)}
