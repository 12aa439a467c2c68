#pragma once

#include <memory>

#include "capi/boundary.hpp"
#include "capi/checkpoint.hpp"
#include "lib/sampler/sampler.hpp"

namespace knell::capi {

/// What a run is made from.
struct SamplerSetup {
  Vector<Prior> priors;
  sampler::Settings settings;
  std::uint64_t data_hash = 0;
  std::shared_ptr<Executor> executor;
};

/// The problem's own defaults, with whatever `options` states in their place.
sampler::Settings settings_from_c(const knell_sampler_options* options, sampler::Settings defaults);

}  // namespace knell::capi

/// A run on the caller's likelihood, or on a built-in model's.
struct knell_sampler : knell::capi::Allocated {
  explicit knell_sampler(knell::capi::SamplerSetup made_from) : setup(std::move(made_from)) {}
  virtual ~knell_sampler() = default;

  /// Not const, because the core has one `visit_state` for both saving and loading.
  [[nodiscard]] virtual knell::sampler::Sampler& core() const = 0;

  /// Whether it has its own likelihood, and so advances by `step` instead of ask and tell.
  [[nodiscard]] virtual bool has_model() const { return false; }
  virtual void step() {}

  /// How many values follow the log-likelihood and the log prior in a draw.
  [[nodiscard]] virtual size_t derived_count() const { return 0; }

  /// `extras` has a row for the log-likelihoods, one for the log priors, and the derived ones.
  virtual void write_draws(knell::Rows<double> values, knell::Rows<double> extras) const = 0;

  const knell::capi::SamplerSetup setup;
};
