#pragma once

#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/flow/trainer.hpp"
#include "lib/math/elementary.hpp"
#include "lib/math/random.hpp"
#include "lib/math/statistics.hpp"
#include "lib/sampler/resampling.hpp"

namespace knell::sampler {

/// A bounded number of weighted points that stand for a larger set, for tuning proposals.
class TrainingSet {
 public:
  TrainingSet(Arena& arena, size_t capacity, size_t dimension)
      : points_(arena.take_rows<double>(capacity, dimension)),
        log_likelihoods_(arena.take<double>(capacity)),
        weights_(arena.take<double>(capacity)),
        groups_(arena.take<std::uint32_t>(capacity)),
        picks_(arena.take<std::uint32_t>(capacity)) {}

  /// Resamples rows whose weights sum to 1, and merges the repeats.
  void select_weighted(Rows<const double> rows, Span<const double> log_likelihoods,
                       Span<const double> weights, RandomKey key) {
    resample(weights, Random(key, Purpose::kTrainingSet).uniform(), picks_);
    size_ = 0;
    for (size_t i = 0; i < picks_.size(); ++i) {
      const size_t pick = picks_[i];
      if (i == 0 || pick != picks_[i - 1]) append(rows[pick], log_likelihoods[pick], pick, 0);
      weights_[size_ - 1] += 1 / static_cast<double>(picks_.size());
    }
  }

  /// Takes evenly spaced snapshots of parallel chains, the latest among them. Rows end in ln L.
  void select_snapshots(Rows<const double> rows, size_t chains) {
    const size_t available = rows.count() / chains;
    const size_t taken = std::min(available, points_.count() / chains);
    size_ = 0;
    for (size_t k = 0; k < taken; ++k) {
      const size_t first = (available - 1 - k * available / taken) * chains;
      for (size_t chain = 0; chain < chains; ++chain) {
        const Span<const double> row = rows[first + chain];
        append(row, row.back(), chain, 1 / static_cast<double>(taken * chains));
      }
    }
  }

  [[nodiscard]] Rows<const double> points() const { return points_.slice(0, size_); }
  [[nodiscard]] Span<const double> log_likelihoods() const { return log_likelihoods_.first(size_); }
  [[nodiscard]] Span<const double> weights() const { return weights_.first(size_); }
  /// Points of one group are correlated.
  [[nodiscard]] Span<const std::uint32_t> groups() const { return groups_.first(size_); }

  /// Gives no weight to the groups that a flow's training holds out.
  void leave_out_held_out() {
    for (size_t i = 0; i < size_; ++i) {
      if (flow::is_held_out(groups_[i])) weights_[i] = 0;
    }
    const double total = math::sum(weights());
    for (double& weight : weights_.first(size_)) weight /= total;
  }

  /// Writes the weights with `share` of them moved to prior L^(beta + beta_shift).
  void blend_weights(double beta_shift, double share, Span<double> blended) const {
    math::log(weights(), blended);
    for (size_t i = 0; i < size_; ++i) blended[i] += beta_shift * log_likelihoods_[i];
    math::normalise_log_weights(blended.first(size_));
    for (size_t i = 0; i < size_; ++i) blended[i] = share * blended[i] + (1 - share) * weights_[i];
  }

 private:
  void append(Span<const double> row, double log_likelihood, size_t group, double weight) {
    copy(row.first(points_.width()), points_[size_]);
    log_likelihoods_[size_] = log_likelihood;
    groups_[size_] = static_cast<std::uint32_t>(group);
    weights_[size_++] = weight;
  }

  Rows<double> points_;
  Span<double> log_likelihoods_;
  Span<double> weights_;
  Span<std::uint32_t> groups_;
  Span<std::uint32_t> picks_;
  size_t size_ = 0;
};

}  // namespace knell::sampler
