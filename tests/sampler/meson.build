layer_tests += {'sampler': files(
  'preconditioner_test.cpp',
  'student_t_test.cpp',
)}
