#include "lib/mbhb/linear_draw.hpp"

#include "lib/math/statistics.hpp"
#include "lib/mbhb/amplitude_conditional.hpp"
#include "lib/mbhb/isotropic_factor.hpp"
#include "lib/sampler/resampling.hpp"

namespace knell::mbhb {
namespace {

/// By how many of the two amplitudes are sharp.
constexpr std::array<size_t, 3> kTries = {96, 24, 2};
constexpr size_t kMaxTries = kTries[0];
/// The prior is flat across an amplitude that is this many standard deviations from zero.
constexpr double kSharpSigmas = 8;
/// A try takes two for its scales, and four for its amplitudes.
constexpr size_t kNormalsPerTry = 6;

/// Proposes one amplitude's scale coordinate. If the amplitude may be zero, the posterior of its
/// scale s has a tail that goes as sqrt(s) d ln s below the noise, and so does the proposal.
class ScaleProposal {
 public:
  ScaleProposal(const AmplitudePrior& prior, Complex mean, double variance)
      : bulk_(prior.guess_scale_coordinate(mean, variance)),
        tail_top_(prior.scale_coordinate(std::sqrt(variance))),
        tail_length_(tail_top_ - prior.scale_coordinate(std::sqrt(variance) / kESquared)),
        tail_share_(0.8 * math::exp(-std::norm(mean) / (4 * variance))) {}

  double draw(double normal, Random& random) const {
    const double uniform = random.uniform();
    if (uniform >= tail_share_) return bulk_.mean + bulk_.sigma * normal;
    return tail_top_ + tail_length_ * math::log(uniform / tail_share_);
  }

  [[nodiscard]] double density(double coordinate) const {
    std::array<double, 2> terms = {
        -math::square((coordinate - bulk_.mean) / bulk_.sigma) / 2 - math::kLogSqrtTwoPi,
        (coordinate - tail_top_) / tail_length_};
    math::exp(terms, absl::MakeSpan(terms));
    const double tail = coordinate < tail_top_ ? terms[1] / tail_length_ : 0;
    return (1 - tail_share_) * terms[0] / bulk_.sigma + tail_share_ * tail;
  }

 private:
  static constexpr double kESquared = std::numbers::e * std::numbers::e;

  Prior bulk_;
  double tail_top_, tail_length_, tail_share_;
};

}  // namespace

bool draw_linear_parameters(const Overlaps& overlaps, const AmplitudePrior& prior, Random& random,
                            Point& point) {
  const Prior& distance_prior = prior.prior(kDistance);
  const double typical_scale = 1 / distance_prior.value_at(0);
  const AmplitudeConditional rough(overlaps, {typical_scale, typical_scale}, 1);
  const Amplitudes mean = rough.draw();
  const std::array<double, 2> variance = rough.variances();
  const auto is_sharp = [&](size_t k) {
    return std::norm(mean[k]) > math::square(kSharpSigmas) * variance[k];
  };
  const size_t count = kTries[(is_sharp(0) ? 1 : 0) + (is_sharp(1) ? 1 : 0)];
  const std::array scales = {ScaleProposal(prior, mean[0], variance[0]),
                             ScaleProposal(prior, mean[1], variance[1])};

  std::array<double, kMaxTries * kNormalsPerTry> storage;
  const Rows<double> normals(storage.data(), count, kNormalsPerTry);
  random.fill_normal(normals.flat());
  std::array<Amplitudes, kMaxTries> tries;
  std::array<double, kMaxTries> weights{};
  for (size_t k = 0; k < count; ++k) {
    const Span<const double> n = normals[k];
    const std::array coordinates = {scales[0].draw(n[0], random), scales[1].draw(n[1], random)};
    const AmplitudeConditional conditional(overlaps, prior.scales(coordinates), 1);
    tries[k] = conditional.draw({Complex(n[2], n[3]), Complex(n[4], n[5])});
    const double proposal = scales[0].density(coordinates[0]) * scales[1].density(coordinates[1]);
    weights[k] = conditional.log_marginal() +
                 math::log(isotropic_factor(tries[k], distance_prior) / proposal);
  }
  if (!std::isfinite(math::normalise_log_weights({weights.data(), count}))) return false;
  std::uint32_t chosen = 0;
  sampler::resample({weights.data(), count}, random.uniform(), {&chosen, 1});
  prior.write_parameters(tries[chosen], random.uniform(), absl::MakeSpan(point));
  return true;
}

}  // namespace knell::mbhb
