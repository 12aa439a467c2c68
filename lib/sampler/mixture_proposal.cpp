#include "lib/sampler/mixture_proposal.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "lib/flow/trainer.hpp"
#include "lib/sampler/normal.hpp"

namespace knell::sampler {
namespace {

constexpr double kPriorWeight = 0.01;
constexpr size_t kFitRounds = 8;

/// The wide copies have this share, and are 1 + reach / sqrt(D) times as wide.
constexpr double kTailShare = 0.35;
constexpr double kTailReach = 5;

/// A component needs more points in more dimensions.
constexpr size_t kComponentsTimesDimension = 48;
size_t component_count(size_t dimension) {
  return std::clamp<size_t>(kComponentsTimesDimension / dimension, 4, 32);
}

}  // namespace

MixtureProposal::MixtureProposal(Arena& arena, size_t dimension, size_t particles,
                                 size_t max_training_points)
    : fitted_(arena, dimension, component_count(dimension), 0, max_training_points),
      mixture_(arena, dimension, 2 * component_count(dimension), 0, 0),
      weights_(arena.take<double>(max_training_points)),
      log_densities_(arena.take<double>(max_training_points)),
      best_parameters_(arena.take<double>(fitted_.parameters().size())),
      uniforms_(arena.take<double>(particles)),
      components_(arena.take<std::uint32_t>(particles)) {}

void MixtureProposal::initialise() {
  fitted_.initialise(kPriorWeight);
  add_tails();
}

void MixtureProposal::fit(const TrainingSet& set, RandomKey key) {
  const Span<double> weights = weights_.first(set.weights().size());
  for (size_t n = 0; n < weights.size(); ++n) {
    weights[n] = flow::is_held_out(set.groups()[n]) ? 0 : set.weights()[n];
  }
  Random random(key, Purpose::kMixtureFit);
  // Each round frees a component at random, which is kept only if that fits better.
  double best_fit = -math::kInfinity;
  copy(fitted_.parameters(), best_parameters_);
  for (size_t round = 0; round < kFitRounds; ++round) {
    fitted_.fit(set.points(), weights, random);
    fitted_.evaluate(set.points(), log_densities_);
    const double fit =
        std::inner_product(set.weights().begin(), set.weights().end(), log_densities_.begin(), 0.0);
    if (fit > best_fit) {
      best_fit = fit;
      copy(fitted_.parameters(), best_parameters_);
    }
    copy(best_parameters_, fitted_.parameters());
  }
  add_tails();
}

// Chains fill a mode only as far out as they are proposed, so a normal's tails would lose mass.
void MixtureProposal::add_tails() {
  const size_t count = fitted_.component_count();
  const Span<double> parameters = mixture_.parameters();
  copy(fitted_.parameters(), parameters);
  copy(fitted_.parameters(), parameters.subspan(parameters.size() / 2));
  const auto dimension = static_cast<double>(fitted_.component(0).mean.size());
  const auto reshape = [&](size_t index, double share, double stretch) {
    const GaussianMixture::Component part = mixture_.component(index);
    part.weight *= share;
    part.log_height += math::log(share) - dimension * math::log(stretch);
    for (double& element : part.factor.flat()) element *= stretch;
    for (double& element : part.inverse_factor.flat()) element /= stretch;
  };
  for (size_t k = 0; k < count; ++k) {
    reshape(k, 1 - kTailShare, 1);
    reshape(count + k, kTailShare, k == 0 ? 1 : 1 + kTailReach / std::sqrt(dimension));
  }
}

void MixtureProposal::evaluate(Rows<const double> points, Span<double> log_ratios) const {
  mixture_.evaluate(points, log_ratios);
  for (size_t n = 0; n < points.count(); ++n) {
    log_ratios[n] = log_standard_normal(points[n]) - log_ratios[n];
  }
}

void MixtureProposal::propose(Rows<const double> current, Span<const double> step_sizes,
                              RandomKey key, Rows<double> proposed,
                              Span<double> proposed_log_ratios) {
  Random random(key, Purpose::kProposal);
  for (double& uniform : uniforms_) uniform = random.uniform();
  mixture_.evaluate(current, proposed_log_ratios, uniforms_, components_);
  copy(current.flat(), proposed.flat());
  std::array<double, GaussianMixture::kMaxDimension> storage{};
  const Span<double> noise(storage.data(), current.width());
  for (size_t n = 0; n < current.count(); ++n) {
    const std::uint32_t component =
        step_sizes[n] < 1 ? components_[n] : mixture_.pick(uniforms_[n]);
    random.fill_normal(noise);
    mixture_.step(component, step_sizes[n], noise, proposed[n]);
  }
  evaluate(proposed, proposed_log_ratios);
}

void MixtureProposal::visit_state(StateVisitor visit) {
  visit("mixture.fitted", bytes_of(fitted_.parameters()));
  visit("mixture.with_tails", bytes_of(mixture_.parameters()));
}

}  // namespace knell::sampler
