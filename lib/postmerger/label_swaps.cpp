#include "lib/postmerger/label_swaps.hpp"

#include <array>

#include "lib/postmerger/joint_prior.hpp"

namespace knell::postmerger {
namespace {

/// One oscillator of one particle.
struct Slot {
  Span<const Prior> priors;
  Span<double> values;
  Span<double> normal;
};

bool can_hold(const Slot& slot, Span<const double> values) {
  for (size_t field = 0; field < kFieldCount; ++field) {
    const Prior& prior = slot.priors[field];
    if (values[field] < prior.minimum || values[field] > prior.maximum) return false;
  }
  return true;
}

double log_prior_ratio(const Slot& a, const Slot& b) {
  double total = 0;
  for (size_t field = 0; field < kFieldCount; ++field) {
    const Prior& of_a = a.priors[field];
    const Prior& of_b = b.priors[field];
    if (of_a == of_b) continue;
    total += of_a.log_density(b.values[field]) - of_a.log_density(a.values[field]) +
             of_b.log_density(a.values[field]) - of_b.log_density(b.values[field]);
  }
  return total;
}

void exchange(const Slot& a, const Slot& b) {
  for (size_t field = 0; field < kFieldCount; ++field) {
    std::swap(a.values[field], b.values[field]);
    std::swap(a.normal[field], b.normal[field]);
    if (a.priors[field] == b.priors[field]) continue;
    for (const Slot& slot : {a, b}) {
      slot.normal[field] = slot.values[field];
      slot.priors[field].to_normal(slot.normal.subspan(field, 1));
    }
  }
}

using Storage = std::array<double, math::kMaxLanes * kMaxOscillators * kFieldCount>;

/// How the joint prior's ln r changes if the oscillators that start at these columns swap.
PerLane<double> joint_prior_changes(const JointPrior& joint, Rows<const double> values,
                                    size_t first, size_t second) {
  Storage storage;
  const Rows<double> swapped(storage.data(), values.count(), values.width());
  copy(values.flat(), swapped.flat());
  for (size_t i = 0; i < values.count(); ++i) {
    std::swap_ranges(&swapped[i][second], &swapped[i][second + kFieldCount], &swapped[i][first]);
  }
  PerLane<double> changes = joint.log_ratios(swapped);
  const PerLane<double> before = joint.log_ratios(values);
  for (size_t i = 0; i < values.count(); ++i) changes[i] -= before[i];
  return changes;
}

}  // namespace

void swap_labels(const CollapsedModel& model, sampler::Particles particles,
                 double inverse_temperature, Span<Random> streams) {
  const Span<const Prior> priors = oscillator_part(model.priors);
  const Rows<double> points = particles.points;
  Storage storage;
  const Rows<double> values(storage.data(), points.count(), priors.size());
  from_normal(priors, points, values);
  const auto slot = [&](size_t i, size_t first) {
    return Slot{priors.subspan(first), values[i].subspan(first), points[i].subspan(first)};
  };
  for (size_t first = 0; first < priors.size(); first += kFieldCount) {
    for (size_t second = 0; second < first; second += kFieldCount) {
      const PerLane<double> changes =
          model.joint_prior != nullptr
              ? joint_prior_changes(*model.joint_prior, values, first, second)
              : PerLane<double>{};
      for (size_t i = 0; i < points.count(); ++i) {
        const Slot a = slot(i, first);
        const Slot b = slot(i, second);
        if (!can_hold(a, b.values) || !can_hold(b, a.values) || !std::isfinite(changes[i]))
          continue;
        // Barker's rule, under which equal priors swap half of the time and not back and forth.
        const double log_odds = log_prior_ratio(a, b) + inverse_temperature * changes[i];
        if (!(streams[i].uniform() < 1 / (1 + math::exp(-log_odds)))) continue;
        exchange(a, b);
        particles.log_likelihoods[i] += changes[i];
      }
    }
  }
}

}  // namespace knell::postmerger
