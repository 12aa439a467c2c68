// flow_throughput THREADS: the examples a second that the built-in flow's network trains on, by the
// wall clock and without their simulation.

#include <chrono>
#include <cstdio>

#include "capi/boundary.hpp"
#include "capi/thread_pool.hpp"
#include "lib/flow/matching_trainer.hpp"
#include "lib/mbhb/summary.hpp"

using namespace knell;
using flow::MatchingTrainer;

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  capi::ThreadPool pool(argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 1);
  const flow::MatchingShape shape = {mbhb::Summary::kTargetCount, mbhb::Summary::kFeatureCount};
  const MatchingTrainer::Settings settings = {.rounds = 3};
  std::vector<double> cells(16384 * shape.example_size());
  Random({1}, Purpose::kTest).fill_normal(absl::MakeSpan(cells));
  const Rows<const double> examples(cells.data(), 16384, shape.example_size());

  const auto carve = [&](Arena& arena) {
    return MatchingTrainer(arena, shape, settings, pool.worker_count());
  };
  const capi::Block block(Arena::measure(carve));
  Arena arena = block.arena();
  MatchingTrainer trainer = carve(arena);
  trainer.initialise(examples);
  const auto start = std::chrono::steady_clock::now();
  while (!trainer.is_finished()) trainer.train_round(examples, examples.slice(0, 64), pool);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const size_t count = settings.rounds * MatchingTrainer::kStepsPerRound * settings.batch_size;
  std::printf("%.0f\n", static_cast<double>(count) / elapsed.count());
}
