#include "lib/postmerger/hypotheses.hpp"

#include <cmath>

#include "lib/math/statistics.hpp"

namespace knell::postmerger {
namespace {

using Entry = SubsetEvidence::Entry;
using Entries = Span<const Entry>;
using Weights = PerSubset<double>;

constexpr double kNoiseProbability = 0.5;

/// Numbers with larger standard errors are left unknown.
constexpr double kMaxLogError = 0.5;
constexpr double kMaxUnmeasuredShare = 0.2;

double log_or_minus_infinity(double x) { return x > 0 ? math::log(x) : -math::kInfinity; }

/// 1 for each subset that passes.
template <class Test>
Weights group_of(Entries entries, Test test) {
  Weights members{};
  for (Subset subset = 0; subset < entries.size(); ++subset) members[subset] = test(subset) ? 1 : 0;
  return members;
}

/// The sum of weight times B, and each subset's part in it.
struct Sum {
  Sum(Entries entries, const Weights& weights) {
    shares.fill(-math::kInfinity);
    Weights log_limits = shares;
    for (Subset s = 0; s < entries.size(); ++s) {
      if (weights[s] == 0) continue;
      const Entry& entry = entries[s];
      shares[s] =
          entry.fit_log_bayes_factor + log_or_minus_infinity(weights[s] * entry.ratio.value);
      log_limits[s] = entry.log_limit() + math::log(weights[s]);
      is_bounded = is_bounded && entry.ratio.limit < math::kInfinity;
    }
    log_value = math::normalise_log_weights(absl::MakeSpan(shares));
    if (!is_bounded) return;
    log_limit = math::normalise_log_weights(absl::MakeSpan(log_limits));
    if (log_value == -math::kInfinity) return;
    for (Subset s = 0; s < entries.size(); ++s) {
      const double log_error = log_or_minus_infinity(weights[s] * entries[s].ratio.error);
      ratio_errors[s] = math::exp(entries[s].fit_log_bayes_factor + log_error - log_value);
    }
  }

  [[nodiscard]] bool is_known() const { return is_bounded && log_value > -math::kInfinity; }

  bool is_bounded = true;
  double log_value = 0;
  double log_limit = math::kInfinity;
  Weights shares{};
  Weights ratio_errors{};  ///< What each ratio's error does to the sum, as a share of it.
};

/// The standard error of a quantity, from how each subset's fit and ratio move it.
class Propagation {
 public:
  explicit Propagation(Entries entries) : entries_(entries) {}

  /// The quantity changes by `slope` times the relative change that this subset makes to the sum.
  void add(const Sum& sum, Subset subset, double slope) {
    const Entry& entry = entries_[subset];
    by_fit_[entry.fitted] += slope * sum.shares[subset] * entry.fit_log_error;
    const double shift = std::abs(slope) * sum.ratio_errors[subset];
    // Ratios from the same draws are correlated, so their errors add.
    if (entry.is_measured()) {
      by_draws_[entry.fitted] += shift;
    } else {
      unmeasured_variance_ += shift * shift;
    }
  }

  void add_all(const Sum& sum, double slope) {
    for (Subset subset = 0; subset < entries_.size(); ++subset) add(sum, subset, slope);
  }

  [[nodiscard]] double unmeasured_error() const { return std::sqrt(unmeasured_variance_); }

  [[nodiscard]] double error() const {
    double variance = unmeasured_variance_;
    for (Subset fitted = 0; fitted < entries_.size(); ++fitted) {
      variance += math::square(by_fit_[fitted]) + math::square(by_draws_[fitted]);
    }
    return std::sqrt(variance);
  }

 private:
  Entries entries_;
  Weights by_fit_{};
  Weights by_draws_{};
  double unmeasured_variance_ = 0;
};

void set_bayes_factor(Entries entries, const Weights& above, const Weights& below,
                      Hypothesis& hypothesis) {
  const Sum numerator(entries, above);
  const Sum denominator(entries, below);
  if (!denominator.is_known()) return;
  Propagation propagation(entries);
  propagation.add_all(denominator, -1);
  if (!(propagation.error() < kMaxLogError)) return;
  hypothesis.log_limit = numerator.log_limit - denominator.log_value + 3 * propagation.error();
  if (!numerator.is_known()) return;
  propagation.add_all(numerator, 1);
  if (!(propagation.error() < kMaxLogError)) return;
  hypothesis.log_bayes_factor = numerator.log_value - denominator.log_value;
  hypothesis.log_error = propagation.error();
}

void set_probabilities(Entries entries, const Weights& members, Hypothesis& hypothesis) {
  Weights priors{};
  priors.fill((1 - kNoiseProbability) / static_cast<double>(entries.size() - 1));
  priors[0] = kNoiseProbability;
  const Sum total(entries, priors);
  Propagation of_total(entries);
  of_total.add_all(total, 1);
  if (!total.is_known() || !(of_total.unmeasured_error() < kMaxUnmeasuredShare)) return;

  double probability = 0;
  double detectable = 0;
  for (Subset present = 0; present < entries.size(); ++present) {
    probability += members[present] * total.shares[present];
    for (Subset seen = 0; seen < entries.size(); ++seen) {
      detectable += members[seen] * total.shares[present] * entries[present].ratio.detectable[seen];
    }
  }
  Propagation propagation(entries);
  for (Subset s = 0; s < entries.size(); ++s) propagation.add(total, s, members[s] - probability);
  hypothesis.probability = std::min(probability, 1.0);
  hypothesis.probability_error = propagation.error();
  hypothesis.detectable_probability = std::min(detectable, 1.0);
}

Hypothesis weigh(Entries entries, const Weights& members, const Weights& rivals) {
  Hypothesis hypothesis;
  set_bayes_factor(entries, members, rivals, hypothesis);
  set_probabilities(entries, members, hypothesis);
  return hypothesis;
}

/// The mean of the members' Bayes factors is their sum, over as many times noise's.
Hypothesis weigh_against_noise(Entries entries, const Weights& members) {
  return weigh(entries, members, {math::sum(members)});
}

}  // namespace

Hypothesis weigh_subset(const SubsetEvidence& evidence, Subset subset) {
  const Entries entries = evidence.entries();
  Hypothesis hypothesis =
      weigh_against_noise(entries, group_of(entries, [&](Subset s) { return s == subset; }));
  if (!entries[subset].is_measured()) hypothesis.log_bayes_factor = hypothesis.log_error = kUnknown;
  return hypothesis;
}

Hypothesis weigh_count(const SubsetEvidence& evidence, size_t count) {
  const Entries entries = evidence.entries();
  return weigh_against_noise(entries,
                             group_of(entries, [&](Subset s) { return size_of(s) == count; }));
}

Hypothesis weigh_oscillator(const SubsetEvidence& evidence, size_t oscillator) {
  const Entries entries = evidence.entries();
  return weigh(entries, group_of(entries, [&](Subset s) { return holds(s, oscillator); }),
               group_of(entries, [&](Subset s) { return !holds(s, oscillator); }));
}

}  // namespace knell::postmerger
