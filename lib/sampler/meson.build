core_sources += files(
  'periodic_cut.cpp',
  'preconditioner.cpp',
  'student_t.cpp',
  'whitening.cpp',
)
