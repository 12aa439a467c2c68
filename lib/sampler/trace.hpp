#pragma once

#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/base/state.hpp"

namespace knell::sampler {

/// Evenly spaced snapshots of parallel chains, in bounded memory: when it is full, every other
/// snapshot goes and the spacing doubles. A snapshot has a row of quantities for each chain.
class Trace {
 public:
  /// `capacity` is even.
  Trace(Arena& arena, size_t capacity, size_t chains, size_t quantities);

  /// Counts a step. Returns the snapshot to fill in, or no rows if this step is not kept.
  Rows<double> next();
  /// The same, for a step that is kept whatever the spacing.
  Rows<double> next_kept();

  void clear() { counts_[0] = {}; }

  /// Discards the older half of the snapshots as burn-in.
  void drop_older_half();

  [[nodiscard]] size_t size() const { return counts_[0].snapshots; }
  [[nodiscard]] size_t chains() const { return chains_; }
  /// The rows of all snapshots, oldest first.
  [[nodiscard]] Rows<const double> rows() const { return rows_.slice(0, size() * chains_); }

  void visit_state(const char* counts_name, const char* rows_name, StateVisitor visit);
  [[nodiscard]] bool has_sound_state() const;

 private:
  struct Counts {
    std::uint64_t snapshots = 0;
    std::uint64_t spacing = 1;
    std::uint64_t steps_since_snapshot = 0;
  };

  [[nodiscard]] Rows<double> snapshot(size_t index) const {
    return rows_.slice(index * chains_, chains_);
  }

  size_t chains_;
  Span<Counts> counts_;
  Rows<double> rows_;
};

}  // namespace knell::sampler
