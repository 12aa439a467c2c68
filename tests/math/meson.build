layer_tests += {'math': files(
  'elementary_test.cpp',
  'linear_test.cpp',
  'prior_test.cpp',
  'random_test.cpp',
  'spline_test.cpp',
  'statistics_test.cpp',
)}
