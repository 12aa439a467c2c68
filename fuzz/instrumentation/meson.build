# The flags of -Dfuzz=true, which needs Clang. fuzz/run.py sets up such a build.
add_project_arguments(
  '-gline-tables-only',
  '-fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link',
  # ASan sees what these would, and they take four times as long to compile as all the rest.
  '-fno-sanitize=null,vptr,object-size,pointer-overflow,function',
  '-fno-sanitize-recover=all',
  # Bounds checks in libstdc++. Those of Eigen and of Span are on in every build without NDEBUG.
  '-D_GLIBCXX_ASSERTIONS',
  language: 'cpp',
)

# The core's loops only count their branches. Tracing comparisons would slow them a hundredfold.
core_instrumentation = [
  '-fno-sanitize=alignment',
  '-fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth',
]
