core_sources += files(
  'mbhb_fit.cpp',
  'mbhb_flow_draws.cpp',
  'mbhb_training.cpp',
  'postmerger_fit.cpp',
)
