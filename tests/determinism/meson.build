# These need no second build. They link with plain g++, which lacks an instrumented build's runtime.
counts_lines = get_option('b_coverage') or '-fcoverage-mapping' in get_option('cpp_args')
if get_option('b_sanitize') == 'none' and not counts_lines
  test('determinism', find_program('python3'),
    args: ['-B', files('check.py'), meson.project_build_root(), 'gcc', 'glibc', 'planted'],
    depends: libknell_static,
    timeout: 600,
  )
endif

# check.py builds it for each toolchain. This gives clang-tidy the flags.
executable('selftest', 'selftest.cpp', dependencies: [knell_static, core], build_by_default: false)
