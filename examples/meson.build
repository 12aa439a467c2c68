examples = []
foreach name : ['fit_mbhb', 'fit_postmerger', 'sample_gaussian']
  examples += executable(name, name + '.c', dependencies: knell, c_args: '-pedantic-errors')
endforeach
