layer_tests += {'postmerger': files(
  'injection_test.cpp',
  'likelihood_test.cpp',
  'priors_test.cpp',
  'reconstruction_test.cpp',
  'relations_test.cpp',
  'simulation_test.cpp',
  'survey_test.cpp',
)}
