#pragma once

#include <cmath>

#include "capi/boundary.hpp"
#include "capi/checkpoint.hpp"

namespace knell::capi {

/// What the caller's likelihood gave for a run's first points. Those depend on the priors and the
/// seed alone, so the values show whether a checkpoint is of the same likelihood.
class FirstBatch {
 public:
  explicit FirstBatch(size_t capacity) : values_(capacity) {}

  /// Ignores every batch but the first.
  void record(Rows<const double> points, Span<const double> log_likelihoods) {
    if (points_hash_ != 0) return;
    points_hash_ = hash(points.flat());
    copy(log_likelihoods, values_);
  }

  /// Another release may draw other points, and its values then say nothing.
  [[nodiscard]] bool contradicts(const FirstBatch& other) const {
    return points_hash_ == other.points_hash_ &&
           !std::equal(values_.begin(), values_.end(), other.values_.begin(), agree);
  }

  void visit_state(StateVisitor visit) {
    visit("first_batch.points_hash", bytes_of(Span<std::uint64_t>(&points_hash_, 1)));
    visit("first_batch.values", bytes_of(absl::MakeSpan(values_)));
  }

 private:
  /// Another machine may round differently.
  static bool agree(double a, double b) {
    constexpr double kTolerance = 1e-7;
    return a == b || std::abs(a - b) <= kTolerance * (1 + std::min(std::abs(a), std::abs(b)));
  }

  std::uint64_t points_hash_ = 0;
  Vector<double> values_;
};

}  // namespace knell::capi
