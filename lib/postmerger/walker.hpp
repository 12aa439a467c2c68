#pragma once

#include "lib/postmerger/collapsed_model.hpp"
#include "lib/postmerger/linear_model.hpp"
#include "lib/postmerger/projection.hpp"
#include "lib/sampler/mixture_step.hpp"

namespace knell::postmerger {

/// One worker's Metropolis updates, on one particle in each SIMD lane. An update proposes new
/// collapsed coordinates, accepts them on the marginal likelihood, and redraws all amplitudes.
class Walker {
 public:
  Walker(Arena& arena, const NetworkWeights& weights, size_t oscillator_count);

  /// Takes up at most `math::lane_count()` particles, with a stream for each.
  void load(const CollapsedModel& model, Rows<const double> points, Span<Random> streams,
            double inverse_temperature);

  /// Moves one oscillator, reusing the others' spectra.
  void update_one(size_t oscillator, const sampler::GaussianMixture& mixture, sampler::Reach reach);

  /// Moves the merger time, which needs no transform.
  void update_time(const sampler::GaussianMixture& mixture, sampler::Reach reach);

  /// Moves all together. This spoils the cached spectra, so no other kind of update may follow.
  void update_all(const sampler::GaussianMixture& mixture, sampler::Reach reach);

  [[nodiscard]] const sampler::MixtureStep& last_step() const { return step_; }

  void store(sampler::Particles particles) const;

 private:
  struct State {
    std::array<double, math::kMaxLanes * kMaxCollapsedCount> coordinates;
    QuadratureLanes widths;
    LinearModel linear;
    AmplitudeDraw draw;
    PerLane<double> log_target;  ///< Of the collapsed coordinates, for the draw.
  };

  [[nodiscard]] size_t count() const { return streams_.size(); }
  [[nodiscard]] size_t oscillator_count() const { return model_->oscillator_count(); }
  [[nodiscard]] Rows<double> coordinates(State& state) const {
    return {state.coordinates.data(), count(), model_->dimension()};
  }

  void propose(size_t first_coordinate, size_t dimension, const sampler::GaussianMixture& mixture,
               sampler::Reach reach);
  void project(State& state, size_t oscillator, size_t partner_count, Keep keep);
  void project_all(State& state);
  void compute_log_target(State& state) const;
  /// The joint prior's ratio counts as a part of the likelihood.
  void add_prior_ratio(State& state) const;
  /// Returns 1 in the lanes that accept.
  PerLane<float> accept();
  void adopt(size_t lane);

  LaneScratch scratch_;
  /// Each oscillator's spectrum at unit amplitude, so that moving one needs one transform.
  std::array<Span<float>, kMaxOscillators> spectra_;
  const CollapsedModel* model_ = nullptr;
  Span<Random> streams_;
  double inverse_temperature_ = 0;
  State current_{};
  State proposed_{};
  QuadratureLanes normals_{};
  sampler::MixtureStep step_;
  PerLane<bool> moved_{};
};

}  // namespace knell::postmerger
