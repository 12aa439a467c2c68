#pragma once

// Takes a fit, a training or a list of points to its end, under given conditions.

#include "fuzz/determinism/conditions.hpp"

namespace knell::fuzz {

template <class Run>
using Create = absl::FunctionRef<capi::Owned<Run>(const knell_pool*)>;

/// These add the last checkpoint to the hash. `ridge` is null for a built-in model.
capi::Owned<knell_sampler> run_fit(Create<knell_sampler> create, selftest::Ridge* ridge,
                                   const Conditions& conditions, selftest::Hasher& hasher);
capi::Owned<knell_trainer> run_training(Create<knell_trainer> create, const Conditions& conditions,
                                        selftest::Hasher& hasher);

/// Calls `body(first, count)` on consecutive batches of `total` items.
void for_each_batch(size_t total, const Conditions& conditions,
                    absl::FunctionRef<void(std::int64_t, std::int64_t)> body);

}  // namespace knell::fuzz
