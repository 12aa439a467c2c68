#include "lib/mbhb/flow_examples.hpp"

#include "lib/mbhb/frames.hpp"

namespace knell::mbhb {
namespace {

constexpr int kMaxTries = 200;

}  // namespace

ExampleSimulator::ExampleSimulator(Arena& arena, const FlowScope& scope)
    : scope_(scope),
      observatory_{.constellation = {scope.arm_s}, .reference_time_s = kReferenceTimeS},
      nodes_(arena.take<Bin>(scope.node_count())),
      signal_(arena.take<Michelson>(scope.node_count())),
      noise_(arena.take_rows<double>(scope.node_count(), 4)),
      fit_(arena, scope.node_count()) {}

void ExampleSimulator::initialise() {
  for (size_t i = 0; i < nodes_.size(); ++i) nodes_[i].frequency_hz = scope_.node_hz(i);
  prepare_bins(View(observatory_), nodes_);
}

Status ExampleSimulator::try_source(Random& random, Span<double> example) {
  Point source{};
  random.fill_normal(absl::MakeSpan(source));
  const std::array<Prior, kParameterCount> priors = scope_.training_priors();
  for (size_t d = 0; d < kParameterCount; ++d) source[d] = priors[d].value_at(source[d]);

  trace_signal(View(observatory_), source, nodes_, signal_);
  random.fill_normal(noise_.flat());
  const Span<const double> psd_per_hz = scope_.psd_per_hz[random.below(scope_.psd_per_hz.count())];
  for (size_t i = 0; i < nodes_.size(); ++i) {
    Bin& node = nodes_[i];
    node.weight = 4 * FlowScope::kNodeStep * node.frequency_hz / psd_per_hz[i];
    const double sigma = 1 / std::sqrt(node.weight);
    const auto& [x, y, z] = signal_[i];
    node.data = {detector::channel_a(x, y, z) + sigma * Complex(noise_[i][0], noise_[i][1]),
                 detector::channel_e(x, y, z) + sigma * Complex(noise_[i][2], noise_[i][3])};
  }

  Point seen = to_detector_frame(observatory_, source);
  seen[kChirpMass] /= doppler_factor(observatory_, source, seen[kCoalescenceTime]);
  const auto most_cut =
      static_cast<size_t>(-math::log(FlowScope::kLeastBandShare) / FlowScope::kNodeStep);
  const size_t is_cut = random.below(2);
  const size_t cut = is_cut * (1 + random.below(most_cut + 1));
  const double lead_s = scope_.usable_lead_s(random.below(2) == 1);
  KNELL_TRY(fit_.run(scope_.arm_s, nodes_.first(nodes_.size() - cut), seen, lead_s, &random));
  const Result<Summary> summary = summarise(fit_);
  KNELL_TRY(summary);
  if (summary->snr < kLeastFlowSnr) return Error::kOutOfRange;
  summary->to_targets(seen, scope_.priors, example);
  copy(summary->features, example.subspan(Summary::kTargetCount));
  return Ok{};
}

Status ExampleSimulator::simulate(RandomKey key, size_t index, Span<double> example) {
  Random random(key, Purpose::kSimulatedSource, index);
  for (int count = 0; count < kMaxTries; ++count) {
    if (try_source(random, example).ok()) return Ok{};
  }
  return Error::kOutOfRange;
}

}  // namespace knell::mbhb
