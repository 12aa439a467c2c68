// sampler_evidence [PROBLEM] [SEEDS] [PARTICLES]: runs the sampler on the problems of known
// evidence, and prints one JSON line for each. Calls, draws and seconds are means for one run.

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

#include "tests/support/known_problems.hpp"

namespace knell::testing {
namespace {

bool report(const Problem& problem, size_t seeds, size_t particles) {
  const std::clock_t start = std::clock();
  const Result<Calibration> result = calibrate(problem, seeds, {.particles = particles});
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  if (!result.ok()) {
    std::fprintf(stderr, "%s: sampler error %d\n", problem.name.c_str(),
                 static_cast<int>(result.error()));
    return false;
  }
  std::printf(
      R"({"problem": "%s", "seeds": %zu, "converged": %zu, "bias": %.4f, "bias_error": %.4f, )"
      R"("scatter": %.4f, "reported_error": %.4f, "calls": %.0f, "effective_draws": %.0f, )"
      R"("cpu_seconds": %.3f})"
      "\n",
      problem.name.c_str(), seeds, result->converged, result->bias, result->bias_error,
      result->scatter, result->reported_error, result->calls, result->effective_draws,
      seconds / static_cast<double>(seeds));
  std::fflush(stdout);
  return result->converged == seeds;
}

int run(const std::string& choice, long seeds, size_t particles) {
  std::string names = "all";
  bool found = false;
  bool passed = true;
  for (const Problem& problem : known_problems()) {
    names += ", " + problem.name;
    if (seeds < 2 || (choice != "all" && choice != problem.name)) continue;
    found = true;
    passed = report(problem, static_cast<size_t>(seeds), particles) && passed;
  }
  if (found) return passed ? 0 : 1;
  std::fprintf(
      stderr,
      "usage: sampler_evidence [PROBLEM] [SEEDS] [PARTICLES]\nPROBLEM: %s\nSEEDS: 2 or more\n",
      names.c_str());
  return 2;
}

}  // namespace
}  // namespace knell::testing

int main(int count, char** arguments) {
  const long seeds = count > 2 ? std::strtol(arguments[2], nullptr, 10) : 20;
  const size_t particles =
      count > 3 ? std::strtoul(arguments[3], nullptr, 10) : knell::sampler::Settings().particles;
  return knell::testing::run(count > 1 ? arguments[1] : "all", seeds, particles);
}
