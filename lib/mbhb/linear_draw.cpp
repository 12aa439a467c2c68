#include "lib/mbhb/linear_draw.hpp"

#include "lib/math/statistics.hpp"
#include "lib/mbhb/amplitude_conditional.hpp"
#include "lib/sampler/resampling.hpp"

namespace knell::mbhb {
namespace {

constexpr size_t kMaxTries = 32;
constexpr size_t kFewestTries = 2;
/// The prior is flat across an amplitude that is this many standard deviations from zero.
constexpr double kSharpSigmas = 8;
/// A try takes two for its scales, and four for its amplitudes.
constexpr size_t kNormalsPerTry = 6;

/// AmplitudePrior::log_factor for isotropic angles, up to a constant: p(d) d^2 r+ r-, where
/// r = sqrt |z| and d = 1 / (r+ + r-)^2.
double log_isotropic_factor(const Amplitudes& z, const Prior& distance_prior) {
  const double plus = std::sqrt(std::sqrt(std::norm(z[0])));
  const double minus = std::sqrt(std::sqrt(std::norm(z[1])));
  const double distance_mpc = 1 / math::square(plus + minus);
  return distance_prior.log_density(distance_mpc) +
         math::log(math::square(distance_mpc) * plus * minus);
}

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
  const size_t count = is_sharp(0) && is_sharp(1) ? kFewestTries : kMaxTries;
  const std::array guesses = {prior.guess_scale_coordinate(mean[0], variance[0]),
                              prior.guess_scale_coordinate(mean[1], variance[1])};

  std::array<double, kMaxTries * kNormalsPerTry> storage;
  const Rows<double> normals(storage.data(), count, kNormalsPerTry);
  random.fill_normal(normals.flat());
  std::array<Amplitudes, kMaxTries> tries;
  std::array<double, kMaxTries> weights{};
  for (size_t k = 0; k < count; ++k) {
    const Span<const double> n = normals[k];
    const std::array coordinates = {guesses[0].mean + guesses[0].sigma * n[0],
                                    guesses[1].mean + guesses[1].sigma * n[1]};
    const AmplitudeConditional conditional(overlaps, prior.scales(coordinates), 1);
    tries[k] = conditional.draw({Complex(n[2], n[3]), Complex(n[4], n[5])});
    const double log_proposal = -(math::square(n[0]) + math::square(n[1])) / 2;
    weights[k] =
        conditional.log_marginal() + log_isotropic_factor(tries[k], distance_prior) - log_proposal;
  }
  if (!std::isfinite(math::normalise_log_weights({weights.data(), count}))) return false;
  std::uint32_t chosen = 0;
  sampler::resample({weights.data(), count}, random.uniform(), {&chosen, 1});
  prior.write_parameters(tries[chosen], random.uniform(), absl::MakeSpan(point));
  return true;
}

}  // namespace knell::mbhb
