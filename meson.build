project('knell', 'cpp', 'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'c_std=c99', 'buildtype=release', 'warning_level=2'],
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

root_include = include_directories('.')

# For code whose speed does not matter, which then compiles in half the time.
light_optimisation = get_option('optimization') == '0' ? [] : ['optimization=1']

subdir('lib')
subdir('capi')
subdir('bindings/cli')
if get_option('tests')
  subdir('examples')
  subdir('tests')
endif
