core_sources += files(
  'postmerger_fit.cpp',
)
