# Each libFuzzer target and its sources. Its seeds are in corpus/NAME, and it may have a NAME.dict.
fuzz_targets = {}
fuzz_targets += {'determinism': files(
  'determinism/conditions.cpp', 'determinism/problems.cpp', 'determinism/runs.cpp',
  'determinism/target.cpp',
)}

# The static libraries hold the internals as well as the C API.
fuzz_options = {
  'include_directories': '../capi/include',
  'dependencies': [io, dependency('tomlplusplus')],
}
foreach name, sources : fuzz_targets
  if get_option('fuzz')
    executable(name, sources,
      link_with: [libknell_io_static, libknell_static],
      link_args: '-fsanitize=address,undefined,fuzzer',
      kwargs: fuzz_options,
    )
  else
    # Never built, but it gives clang-tidy the flags.
    static_library('fuzz-' + name, sources, build_by_default: false, kwargs: fuzz_options)
  endif
endforeach
