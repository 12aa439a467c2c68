gtest = [dependency('gtest_main'), dependency('gmock'), dependency('threads')]

# One program for each layer; each folder adds its sources to `layer_tests`.
layer_tests = {}
foreach layer : ['base', 'math']
  subdir(layer)
endforeach

foreach layer, sources : layer_tests
  program = executable(layer + '_test', sources,
    dependencies: [core, gtest],
    override_options: ['optimization=1'],
  )
  test(layer, program, timeout: 900)
endforeach
