#pragma once

#include <cstddef>

namespace knell::testing {

/// How often this program has called malloc or its relatives, which operator new goes through.
/// Link allocation_counter.cpp to use it.
std::size_t allocation_count();

/// The allocations that `body` makes.
template <class Body>
std::size_t allocations_in(Body body) {
  const std::size_t before = allocation_count();
  body();
  return allocation_count() - before;
}

}  // namespace knell::testing
