fs = import('fs')
gtest = [dependency('gtest_main'), dependency('gmock'), dependency('threads')]

# Reference data that are not part of the repository. Tests that need them skip in their absence.
test_environment = {'KNELL_SHARED': meson.project_source_root() / '..' / 'shared'}

# One program for each layer; each folder adds its sources to `layer_tests`.
layer_tests = {}
foreach layer : ['base', 'math', 'flow', 'sampler', 'detector', 'postmerger', 'inference',
                 'capi', 'io', 'cli', 'bench']
  if fs.exists(layer / 'meson.build')
    subdir(layer)
  endif
endforeach

foreach layer, sources : layer_tests
  if sources.length() == 0
    continue
  endif
  program = executable(layer + '_test', sources,
    dependencies: [layer == 'io' ? io : capi, gtest],
    override_options: ['optimization=1'],
  )
  test(layer, program, env: test_environment, timeout: 900)
endforeach
