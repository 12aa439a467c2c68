layer_tests += {'flow': files(
  'adam_test.cpp',
  'matching_test.cpp',
  'matrix_test.cpp',
  'spline_flow_test.cpp',
  'trainer_test.cpp',
)}
