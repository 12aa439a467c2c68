#include "lib/postmerger/subset_evidence.hpp"

namespace knell::postmerger {
namespace {

using Entry = SubsetEvidence::Entry;

/// Relative errors of a ratio: the most for it to be quoted, and to spare its subset a fit.
constexpr double kMaxMeasuredError = 0.3;
constexpr double kMaxSettledError = 0.1;

/// In ln B, beyond the two fits' errors.
constexpr double kMaxExcess = 0.5;

/// Renumbers a subset of `fitted`'s oscillators as one of the case's.
Subset within(Subset fitted, Subset own) {
  Subset renumbered = 0;
  size_t place = 0;
  for (size_t j = 0; j < kMaxOscillators; ++j) {
    if (!holds(fitted, j)) continue;
    if (holds(own, place++)) renumbered |= only(j);
  }
  return renumbered;
}

bool needs_fit(const Entry& entry) {
  return entry.basis == Basis::kLimit ||
         (entry.basis == Basis::kDraws && entry.ratio.error > kMaxSettledError * entry.ratio.value);
}

bool says_more(const Entry& fresh, const Entry& old) {
  if (fresh.is_measured() != old.is_measured()) return fresh.is_measured();
  if (!fresh.is_measured()) return fresh.log_limit() < old.log_limit();
  return fresh.ratio.error / fresh.ratio.value < old.ratio.error / old.ratio.value;
}

double work_of(Subset subset) { return math::square(static_cast<double>(size_of(subset))); }

}  // namespace

bool Entry::is_measured() const { return ratio.error < kMaxMeasuredError * ratio.value; }

double Entry::log_limit() const {
  if (ratio.limit == math::kInfinity) return math::kInfinity;
  return fit_log_bayes_factor + 3 * fit_log_error + math::log(ratio.limit);
}

SubsetEvidence::SubsetEvidence(size_t oscillator_count) : oscillator_count_(oscillator_count) {
  entries_[0] = {.basis = Basis::kExact, .ratio = {1, 0, 1, {1}}};
}

void SubsetEvidence::add_fit(Subset fitted, double log_bayes_factor, double log_error,
                             const PerSubset<SubsetRatio>& ratios) {
  const Subset all = all_of(size_of(fitted));
  for (Subset own = 1; own <= all; ++own) {
    Entry fresh = {Basis::kLimit, fitted, log_bayes_factor, log_error, ratios[own]};
    fresh.ratio.detectable = {};
    for (Subset seen = 0; seen <= all; ++seen) {
      fresh.ratio.detectable[within(fitted, seen)] = ratios[own].detectable[seen];
    }
    Entry& entry = entries_[within(fitted, own)];
    if (own == all) {
      const bool exceeds = log_bayes_factor - 3 * log_error > entry.log_limit() + kMaxExcess;
      fresh.basis = exceeds ? Basis::kConflict : Basis::kFit;
    } else if (fresh.is_measured()) {
      fresh.basis = Basis::kDraws;
    }
    if (says_more(fresh, entry)) entry = fresh;
  }
}

bool SubsetEvidence::has_sound_state(size_t oscillator_count) const {
  const auto is_sound = [&](const Entry& entry) {
    return entry.basis <= Basis::kConflict && entry.fitted <= all_of(oscillator_count);
  };
  return oscillator_count_ == oscillator_count && std::ranges::all_of(entries_, is_sound);
}

Subset SubsetEvidence::next_to_fit() const {
  Subset next = 0;
  for (Subset subset = 1; subset < entries().size(); ++subset) {
    if (needs_fit(entries_[subset]) && size_of(subset) > size_of(next)) next = subset;
  }
  return next;
}

double SubsetEvidence::fraction_done(double next_fraction) const {
  double done = next_fraction * work_of(next_to_fit());
  double total = 0;
  for (Subset subset = 1; subset < entries().size(); ++subset) {
    total += work_of(subset);
    if (!needs_fit(entries_[subset])) done += work_of(subset);
  }
  return done / total;
}

}  // namespace knell::postmerger
