fs = import('fs')
gtest = [dependency('gtest_main'), dependency('gmock'), dependency('threads')]

# Reference data that are not part of the repository. Tests that need them skip in their absence.
test_environment = {'KNELL_SHARED': meson.project_source_root() / '..' / 'shared'}

# Each program's list of cases goes here, to be totalled by support/count_results.py.
reports = meson.current_build_dir() / 'reports'

# One program for each layer; each folder adds its sources to `layer_tests`.
layer_tests = {}
foreach layer : ['base', 'math', 'flow', 'sampler', 'detector', 'postmerger', 'mbhb', 'galaxy',
                 'inference', 'capi', 'io', 'bench', 'cli', 'determinism', 'bindings', 'shape']
  if fs.exists(layer / 'meson.build')
    subdir(layer)
  endif
endforeach

foreach layer, sources : layer_tests
  program = executable(layer + '_test', sources,
    dependencies: [{'capi': [capi, knell], 'galaxy': [io, knell], 'io': io}.get(layer, capi), gtest],
    override_options: ['optimization=1'],
  )
  test(layer, program,
    args: '--gtest_output=xml:' + reports / layer + '.xml',
    env: test_environment,
    timeout: 1800,
  )
endforeach
