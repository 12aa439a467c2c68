#include "lib/postmerger/label_swaps.hpp"

#include <array>

#include "lib/math/lane_fft.hpp"
#include "lib/postmerger/waveform.hpp"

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

}  // namespace

void swap_labels(Span<const Prior> priors, Rows<double> points, Span<Random> streams) {
  std::array<double, math::kMaxLanes * kMaxOscillators * kFieldCount> storage;
  const Rows<double> values(storage.data(), points.count(), priors.size());
  from_normal(priors, points, values);
  for (size_t i = 0; i < points.count(); ++i) {
    const auto slot = [&](size_t first) {
      return Slot{priors.subspan(first), values[i].subspan(first), points[i].subspan(first)};
    };
    for (size_t first = 0; first < priors.size(); first += kFieldCount) {
      for (size_t second = 0; second < first; second += kFieldCount) {
        const Slot a = slot(first);
        const Slot b = slot(second);
        if (!can_hold(a, b.values) || !can_hold(b, a.values)) continue;
        // Barker's rule, under which equal priors swap half of the time and not back and forth.
        const double chance = 1 / (1 + math::exp(-log_prior_ratio(a, b)));
        if (streams[i].uniform() < chance) exchange(a, b);
      }
    }
  }
}

}  // namespace knell::postmerger
