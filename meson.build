project('knell', 'cpp', 'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20', 'c_std=c99', 'fortran_std=f2018', 'buildtype=release', 'warning_level=2',
    'pkgconfig.relocatable=true',
  ],
)

# Bit equality: a multiply-add is fused where the source says so, and nowhere else.
add_project_arguments('-ffp-contract=off', language: ['c', 'cpp'])
add_project_arguments(
  '-fno-math-errno',
  # Eigen's own vector code would order sums differently on each architecture.
  '-DEIGEN_DONT_VECTORIZE',
  # Vector targets without FMA would give other bits; SVE has no operators or sized vectors.
  '-DHWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)',
  language: 'cpp',
)

compiler = meson.get_compiler('cpp')
# Highway 1.0.3 fails to compile for a -march of Ice Lake, Zen 4 or later, unless asked for this.
if compiler.get_define('__AVX512VBMI2__') != ''
  add_project_arguments('-DHWY_WANT_AVX3_DL', language: 'cpp')
endif
if compiler.get_id() == 'gcc'
  # Where -march allows it, GCC's vectoriser fuses complex products despite -ffp-contract=off.
  if not compiler.compiles('#if defined(__FMA__) || defined(__ARM_FEATURE_COMPLEX)\n#error\n#endif')
    add_project_arguments('-fno-tree-vectorize', language: 'cpp')
  endif
  # NEON is all that Arm needs. Highway would choose it at run time, and for that would mark its
  # vectors' constructors with a target that keeps them out of a std::array.
  if host_machine.cpu_family() == 'aarch64'
    add_project_arguments('-DTOOLCHAIN_MISS_SYS_AUXV_H', '-Wno-psabi', language: 'cpp')
  endif
endif

core_instrumentation = []
if get_option('fuzz')
  subdir('fuzz/instrumentation')
endif

root_include = include_directories('.')

# For code whose speed does not matter, which then compiles in half the time.
light_optimisation = get_option('optimization') == '0' ? [] : ['optimization=1']

# What `meson install` needs.
installed = []

subdir('lib')
subdir('capi')
if get_option('io')
  subdir('capi/io')
  subdir('bindings/cli')
  installed += commands
endif
if get_option('fortran')
  subdir('bindings/fortran')
endif
if get_option('python_package')
  subdir('bindings/python')
endif
subdir('capi/package')
alias_target('installed', installed)

has_tests = get_option('tests') and get_option('io') and not meson.is_subproject()
if has_tests
  subdir('tests')
endif
if has_tests or get_option('fuzz') or get_option('b_sanitize') == 'thread'
  subdir('fuzz')
endif
