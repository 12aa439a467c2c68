# Each libFuzzer target and its sources. Its seeds are in corpus/NAME, and it may have a NAME.dict.
fuzz_targets = {}
fuzz_targets += {'determinism': files(
  'determinism/conditions.cpp', 'determinism/problems.cpp', 'determinism/runs.cpp',
  'determinism/target.cpp',
)}
fuzz_targets += {'c_api': files('c_api.cpp')}
fuzz_targets += {'input_files': files('input_files.cpp', 'text_mutator.cpp')}
fuzz_targets += {'stored_files': files('stored_files.cpp', 'text_mutator.cpp')}

# The static libraries hold the internals as well as the C API.
fuzz_options = {
  'include_directories': '../capi/include',
  'dependencies': [io, dependency('tomlplusplus')],
}

# The fuzzer should follow knell's branches and not these, which compile far faster so.
harness_arguments = get_option('fuzz') ? '-fno-sanitize=undefined,fuzzer-no-link' : []
harness_library = static_library('harness',
  'api_calls.cpp', 'api_host.cpp', 'forgery.cpp', 'hdf5_writer.cpp', 'samples.cpp', 'spoiler.cpp',
  'support.cpp',
  cpp_args: harness_arguments,
  override_options: ['optimization=0'],
  kwargs: fuzz_options,
)
fuzz_libraries = [harness_library, libknell_io_static, libknell_static]

foreach name, sources : fuzz_targets
  if get_option('fuzz')
    executable(name, sources,
      link_with: fuzz_libraries,
      link_args: '-fsanitize=address,undefined,fuzzer',
      kwargs: fuzz_options,
    )
  else
    # Never built, but it gives clang-tidy the flags.
    static_library('fuzz-' + name, sources, build_by_default: false, kwargs: fuzz_options)
  endif
endforeach

test_options = {
  'include_directories': fuzz_options['include_directories'],
  'dependencies': [fuzz_options['dependencies'], dependency('gtest_main'), dependency('gmock')],
  'link_with': fuzz_libraries,
  'link_args': get_option('fuzz') ? '-fsanitize=address,undefined' : [],
  'override_options': ['optimization=0'],
}
header = meson.project_source_root() / 'capi/include/knell.h'
sweep_test = executable('sweep_test', 'extremes_test.cpp', 'sweep_test.cpp',
  cpp_args: ['-DKNELL_HEADER="@0@"'.format(header), harness_arguments],
  kwargs: test_options,
)
if has_tests
  # The self-test is here for sanitize.py to run under the sanitizers.
  test('fuzz', sweep_test,
    args: ['--gtest_output=xml:' + reports / 'fuzz.xml', '--gtest_filter=-Selftest.*'],
    timeout: 1800,
  )
endif

# For sanitize.py to build with TSan.
executable('threads_test', 'threads_test.cpp', build_by_default: false, kwargs: test_options)
