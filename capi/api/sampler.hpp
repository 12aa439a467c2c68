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
  Digest data;
  std::shared_ptr<Executor> executor;
  /// Of a black-hole fit. Otherwise the settings tell.
  std::int64_t method = KNELL_METHOD_DEFAULT;
};

/// `options`, checked, or for null what knell_sampler_options_init gives.
knell_sampler_options options_or_defaults(const knell_sampler_options* options);

/// The problem's own defaults, with whatever `options` states in their place. It refuses a trained
/// flow and its method, which a black-hole fit takes out first.
sampler::Settings settings_from_c(const knell_sampler_options* options, sampler::Settings defaults);

}  // namespace knell::capi

/// A run on the caller's likelihood, or on a built-in model's.
struct knell_sampler : knell::capi::Allocated {
  explicit knell_sampler(knell::capi::SamplerSetup made_from) : setup(std::move(made_from)) {}
  virtual ~knell_sampler() = default;

  [[nodiscard]] virtual knell::sampler::Progress progress() const = 0;
  /// Of a run that has finished.
  [[nodiscard]] virtual knell::sampler::Summary summary() const = 0;
  /// The rows of sampler::Journal, or none for a run that has no steps worth showing.
  [[nodiscard]] virtual knell::Rows<const double> journal() const { return {}; }
  /// For both saving and loading.
  virtual void visit_state(knell::StateVisitor visit) const = 0;
  [[nodiscard]] virtual bool has_sound_state() const = 0;

  /// Whether further fits follow its own, which gives it another kind of checkpoint.
  [[nodiscard]] virtual bool is_extended() const { return false; }

  /// What to ask and tell, or null if it has its own likelihood and so advances by `step`.
  [[nodiscard]] virtual knell::sampler::Sampler* for_host() const { return nullptr; }
  [[nodiscard]] bool has_model() const { return for_host() == nullptr; }
  virtual void step() {}

  /// How many values follow the log-likelihood and the log prior in a draw.
  [[nodiscard]] virtual size_t derived_count() const { return 0; }

  /// `extras` has a row for the log-likelihoods, one for the log priors, and the derived ones.
  virtual void write_draws(knell::Rows<double> values, knell::Rows<double> extras) const = 0;

  const knell::capi::SamplerSetup setup;
};

namespace knell::capi {

/// A run of the Monte Carlo sampler.
class MonteCarloRun : public knell_sampler {
 public:
  using knell_sampler::knell_sampler;

  [[nodiscard]] sampler::Progress progress() const override { return core().progress(); }
  [[nodiscard]] sampler::Summary summary() const override { return value_of(core().summary()); }
  [[nodiscard]] Rows<const double> journal() const final { return core().journal().rows(); }
  void visit_state(StateVisitor visit) const override { core().visit_state(visit); }
  [[nodiscard]] bool has_sound_state() const override { return core().has_sound_state(); }

 private:
  [[nodiscard]] virtual sampler::Sampler& core() const = 0;
};

}  // namespace knell::capi
