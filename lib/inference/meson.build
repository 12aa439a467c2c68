core_sources += files(
  'mbhb_fit.cpp',
  'postmerger_fit.cpp',
)
