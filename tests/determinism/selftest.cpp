// `knell selftest` without the command: on each SIMD target with FMA that the CPU has, and each
// time on another number of threads.

#include <hwy/targets.h>
#include <knell.h>

#include <array>
#include <cstdio>

int main() {
  const int64_t targets = hwy::SupportedTargets() & (HWY_AVX3 | HWY_AVX2 | HWY_NEON);
  int64_t thread_count = 1;
  int failures = 0;
  int64_t rest = targets;
  do {
    hwy::SetSupportedTargetsForTest(rest & -rest);  // With none, 0 leaves the choice to the CPU.
    std::array<char, KNELL_MESSAGE_SIZE> report = {};
    knell_error error;
    const knell_status status =
        knell_selftest_run(thread_count++, report.data(), report.size(), &error);
    std::fputs(report.data(), stdout);
    if (status != KNELL_OK) {
      std::puts(error.message);
      ++failures;
    }
    rest &= rest - 1;
  } while (rest != 0);
  return failures > 0 ? 1 : 0;
}
