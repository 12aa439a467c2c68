layer_tests += {'mbhb': files(
  'chart_test.cpp',
  'frames_test.cpp',
  'likelihood_test.cpp',
  'nulls_test.cpp',
  'series_test.cpp',
  'signal_test.cpp',
  'sky_test.cpp',
  'summary_test.cpp',
)}
