#pragma once

#include <functional>

#include "fuzz/determinism/conditions.hpp"

namespace knell::fuzz {

/// Simulates its data, does its work under the conditions, and adds every result to the hash.
using Problem = std::function<void(const Conditions&, selftest::Hasher&)>;

Problem draw_problem(FuzzedDataProvider& input);

}  // namespace knell::fuzz
