#pragma once

// What the built-in models' C functions have in common.

#include <list>
#include <mutex>

#include "capi/api/sampler.hpp"

namespace knell::capi {

/// Lends scratch to each call that is under way, so that a call seldom allocates.
class ScratchStore {
 public:
  template <class Use>
  void lend(size_t size, Use use) {
    std::list<Block, Allocator<Block>> lent;
    {
      const std::lock_guard lock(mutex_);
      if (idle_.empty()) idle_.emplace_back();
      lent.splice(lent.begin(), idle_, idle_.begin());
    }
    if (lent.front().size() < size) lent.front() = Block(size);
    use(lent.front().arena());
    const std::lock_guard lock(mutex_);
    idle_.splice(idle_.begin(), lent);
  }

 private:
  std::mutex mutex_;
  std::list<Block, Allocator<Block>> idle_;
};

/// The run of a `Fit` from lib/inference, which keeps the model and its `likelihood` alive.
template <class Model, class Fit>
class ModelSampler : public MonteCarloRun {
 public:
  /// `extras` are the last arguments of Fit's functions.
  template <class... Extras>
  ModelSampler(SamplerSetup made_from, std::shared_ptr<const Model> model, Extras... extras)
      : MonteCarloRun(std::move(made_from)),
        model_(std::move(model)),
        block_(Fit::workspace_size(model_->likelihood, setup.priors, setup.settings,
                                   setup.executor->worker_count(), extras...)),
        arena_(block_.arena()),
        fit_(value_of(Fit::create(model_->likelihood, setup.priors, setup.settings,
                                  setup.executor->worker_count(), arena_, extras...))) {}

  [[nodiscard]] sampler::Sampler& core() const override { return fit_.sampler(); }
  void step() override { value_of(fit_.step(*setup.executor)); }

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Fit& fit() const { return fit_; }

 private:
  std::shared_ptr<const Model> model_;
  Block block_;
  Arena arena_;
  mutable Fit fit_;
};

}  // namespace knell::capi
