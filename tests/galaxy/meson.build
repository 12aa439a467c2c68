layer_tests += {'galaxy': files(
  'catalogue_test.cpp',
  'foreground_test.cpp',
  'population_test.cpp',
)}
