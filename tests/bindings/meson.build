# Each language's `run` is a test. They take long, so they start early.
foreach language : ['c', 'fortran', 'julia', 'python', 'r']
  if fs.exists(language / 'run')
    test(language, find_program('run_language.sh'),
      args: [language, reports / language + '.xml'],
      env: test_environment,
      priority: 1,
      timeout: 1800,
    )
  endif
endforeach
