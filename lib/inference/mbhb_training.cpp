#include "lib/inference/mbhb_training.hpp"

namespace knell::inference {
namespace {

using mbhb::ExampleSimulator;

/// How often an example is trained on. Simulating one costs about as much as that.
constexpr size_t kReuse = 8;
constexpr size_t kValidationBatches = 4;
constexpr size_t kChunk = 16;

size_t examples_per_round(const flow::MatchingTrainer::Settings& settings) {
  return settings.batch_size * flow::MatchingTrainer::kStepsPerRound / kReuse;
}

}  // namespace

MbhbExamples::MbhbExamples(Arena& arena, const mbhb::FlowScope& scope,
                           const flow::MatchingTrainer::Settings& settings, size_t worker_count)
    : seed_(settings.seed),
      simulators_(arena.take_each(worker_count, [&] { return ExampleSimulator(arena, scope); })),
      has_failed_(arena.take<bool>(worker_count)),
      validation_(arena.take_rows<double>(kValidationBatches * settings.batch_size,
                                          ExampleSimulator::kExampleSize)),
      ring_(arena.take_rows<double>(kRingRounds * examples_per_round(settings),
                                    ExampleSimulator::kExampleSize)) {}

Status MbhbExamples::simulate(std::uint64_t stream, Rows<double> examples, Executor& executor) {
  for_each_chunk(
      executor, examples.count(), kChunk, [&](size_t first, size_t count, size_t worker) {
        for (size_t i = first; i < first + count && !has_failed_[worker]; ++i) {
          has_failed_[worker] = !simulators_[worker].simulate({seed_, stream}, i, examples[i]).ok();
        }
      });
  if (std::ranges::count(has_failed_, true) > 0) return Error::kOutOfRange;
  return Ok{};
}

Status MbhbExamples::initialise(Executor& executor) {
  for (ExampleSimulator& simulator : simulators_) simulator.initialise();
  return simulate(0, validation_, executor);
}

Result<Rows<const double>> MbhbExamples::for_round(size_t round, Executor& executor) {
  const size_t part_size = ring_.count() / kRingRounds;
  const size_t part_count = std::min(round + 1, kRingRounds);
  for (size_t age = 0; age < part_count; ++age) {
    const size_t part = (round - age) % kRingRounds;
    const std::uint64_t stream = 1 + round - age;
    if (streams_[part] == stream) continue;
    KNELL_TRY(simulate(stream, ring_.slice(part * part_size, part_size), executor));
    streams_[part] = stream;
  }
  return Rows<const double>(ring_.slice(0, part_count * part_size));
}

}  // namespace knell::inference
