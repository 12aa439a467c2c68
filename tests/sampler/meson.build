layer_tests += {'sampler': files(
  'convergence_test.cpp',
  'evidence_test.cpp',
  'flow_moves_test.cpp',
  'gaussian_mixture_test.cpp',
  'history_test.cpp',
  'known_evidence_test.cpp',
  'preconditioner_test.cpp',
  'student_t_test.cpp',
)}
