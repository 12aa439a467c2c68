#include "lib/sampler/trace.hpp"

namespace knell::sampler {

Trace::Trace(Arena& arena, size_t capacity, size_t chains, size_t quantities)
    : chains_(chains),
      counts_(arena.take<Counts>(1)),
      rows_(arena.take_rows<double>(capacity * chains, quantities)) {}

Rows<double> Trace::next() {
  Counts& counts = counts_[0];
  if (++counts.steps_since_snapshot < counts.spacing) return {};
  counts.steps_since_snapshot = 0;
  if (size() * chains_ == rows_.count()) {
    counts.snapshots /= 2;
    counts.spacing *= 2;
    for (size_t i = 1; i < size(); ++i) copy(snapshot(2 * i).flat(), snapshot(i).flat());
  }
  return snapshot(counts.snapshots++);
}

Rows<double> Trace::next_kept() {
  counts_[0].steps_since_snapshot = counts_[0].spacing - 1;
  return next();
}

void Trace::drop_older_half() {
  const size_t dropped = size() / 2;
  if (dropped == 0) return;
  counts_[0].snapshots -= dropped;
  for (size_t i = 0; i < size(); ++i) copy(snapshot(dropped + i).flat(), snapshot(i).flat());
}

bool Trace::has_sound_state() const {
  const Counts& counts = counts_[0];
  const bool keeps_its_first_step = counts.snapshots > 0 || counts.spacing == 1;
  return counts.snapshots <= rows_.count() / chains_ && keeps_its_first_step;
}

void Trace::visit_state(const char* counts_name, const char* rows_name, StateVisitor visit) {
  visit(counts_name, bytes_of(counts_));
  visit(rows_name, bytes_of(rows_.flat()));
}

}  // namespace knell::sampler
