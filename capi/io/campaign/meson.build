campaign_sources = files(
  'campaign_api.cpp',
  'event.cpp',
  'fit_record.cpp',
  'inputs.cpp',
  'journal.cpp',
  'simulators.cpp',
  'study.cpp',
  'study_statistics.cpp',
  'table.cpp',
  'waveform_list.cpp',
)
