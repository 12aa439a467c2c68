#include "lib/postmerger/walker.hpp"

namespace knell::postmerger {
namespace {

using sampler::Reach;

static_assert(math::kMaxLanes <= sampler::kMaxGroupSize);

Complex amplitude_of(const AmplitudeDraw& draw, size_t oscillator, size_t lane) {
  return {draw.amplitudes[2 * oscillator][lane], draw.amplitudes[2 * oscillator + 1][lane]};
}

}  // namespace

Walker::Walker(Arena& arena, const NetworkWeights& weights, size_t oscillator_count)
    : scratch_(arena, weights) {
  for (size_t j = 0; j < oscillator_count; ++j) spectra_[j] = take_spectrum(arena, weights);
}

void Walker::load(const CollapsedModel& model, Rows<const double> points, Span<Random> streams,
                  double inverse_temperature) {
  model_ = &model;
  streams_ = streams;
  inverse_temperature_ = inverse_temperature;
  moved_.fill(false);
  model.collapse(points, streams, coordinates(current_));
  project_all(current_);
  draw_amplitudes(current_.linear, 2 * oscillator_count(), current_.widths, inverse_temperature,
                  normals_, current_.draw);

  // Only that draw's marginal is wanted: the particles keep the amplitudes that they came with.
  for (size_t j = 0; j < oscillator_count(); ++j) {
    PerLane<double> lanes{};
    const Span<double> values = gather(points, j * kFieldCount + kPhase, lanes);
    model.prior(j, kPhase).from_normal(values);
    for (double& value : values) value /= math::kTwoPi;
    PerLane<double>& real = current_.draw.amplitudes[2 * j];
    PerLane<double>& imaginary = current_.draw.amplitudes[2 * j + 1];
    math::phasor(values, absl::MakeSpan(real), absl::MakeSpan(imaginary));
    gather(points, j * kFieldCount + kLog10Amplitude, lanes);
    model.prior(j, kLog10Amplitude).from_normal(values);
    for (double& value : values) value *= math::kLn10;
    math::exp(values, values);
    for (size_t lane = 0; lane < count(); ++lane) {
      real[lane] *= values[lane] / model.weights.strain_unit;
      imaginary[lane] *= values[lane] / model.weights.strain_unit;
    }
  }
  compute_log_target(current_);
}

void Walker::project(State& state, size_t oscillator, size_t partner_count, Keep keep) {
  Projection projection;
  project_oscillator(model_->weights, model_->unit_oscillator(coordinates(state), oscillator), 0,
                     {spectra_.data(), partner_count}, oscillator, keep, scratch_, projection);
  if (model_->has_time()) {
    overlap_fresh(model_->weights, model_->merger_times_s(coordinates(state)), scratch_,
                  absl::MakeSpan(projection.data));
  }
  for (size_t own = 0; own < 2; ++own) {
    const size_t a = 2 * oscillator + own;
    state.linear.overlaps[a] = projection.data[own];
    for (size_t b = 0; b < 2 * partner_count; ++b) {
      state.linear.gram[std::max(a, b)][std::min(a, b)] = projection.partners[b / 2][own][b % 2];
    }
  }

  PerLane<double>& widths = state.widths[2 * oscillator];
  model_->amplitude_priors[oscillator].to_widths(
      gather(coordinates(state), oscillator * kCollapsedCount + kScaleCoordinate, widths));
  state.widths[2 * oscillator + 1] = widths;
}

void Walker::project_all(State& state) {
  for (size_t j = 0; j < oscillator_count(); ++j) {
    // A proposal's last spectrum is no later oscillator's partner.
    const bool is_needed = &state != &proposed_ || j + 1 < oscillator_count();
    project(state, j, j + 1, is_needed ? Keep::kYes : Keep::kNo);
  }
}

void Walker::compute_log_target(State& state) const {
  for (size_t lane = 0; lane < count(); ++lane) {
    double total = state.draw.log_marginal[lane];
    for (size_t j = 0; j < oscillator_count(); ++j) {
      total += model_->amplitude_priors[j].log_factor(amplitude_of(state.draw, j, lane));
      for (const double z :
           coordinates(state)[lane].subspan(j * kCollapsedCount, kScaleCoordinate)) {
        total -= z * z / 2 + math::kLogSqrtTwoPi;
      }
    }
    if (model_->has_time()) {
      total -= math::square(coordinates(state)[lane].back()) / 2 + math::kLogSqrtTwoPi;
    }
    state.log_target[lane] = total;
  }
  if (model_->joint_prior != nullptr) add_prior_ratio(state);
}

void Walker::add_prior_ratio(State& state) const {
  OscillatorValues log10_amplitudes{};
  for (size_t j = 0; j < oscillator_count(); ++j) {
    for (size_t lane = 0; lane < count(); ++lane) {
      log10_amplitudes[j][lane] =
          model_->amplitude_priors[j].log10_amplitude(amplitude_of(state.draw, j, lane));
    }
  }
  const PerLane<double> ratios = model_->log_prior_ratios(coordinates(state), log10_amplitudes);
  for (size_t lane = 0; lane < count(); ++lane) {
    state.log_target[lane] += inverse_temperature_ * ratios[lane];
    state.draw.log_likelihood[lane] += ratios[lane];
  }
}

void Walker::propose(size_t first_coordinate, size_t dimension,
                     const sampler::GaussianMixture& mixture, Reach reach) {
  proposed_ = current_;
  std::array<double, math::kMaxLanes * kMaxCollapsedCount> storage;
  const Rows<double> block(storage.data(), count(), dimension);
  for (size_t lane = 0; lane < count(); ++lane) {
    copy(coordinates(current_)[lane].subspan(first_coordinate, dimension), block[lane]);
  }
  step_.propose(mixture, reach, block, streams_);
  for (size_t lane = 0; lane < count(); ++lane) {
    copy(block[lane], coordinates(proposed_)[lane].subspan(first_coordinate));
    std::array<double, kMaxQuadratures> noise{};
    streams_[lane].fill_normal({noise.data(), 2 * oscillator_count()});
    for (size_t a = 0; a < noise.size(); ++a) normals_[a][lane] = noise[a];
  }
}

PerLane<float> Walker::accept() {
  draw_amplitudes(proposed_.linear, 2 * oscillator_count(), proposed_.widths, inverse_temperature_,
                  normals_, proposed_.draw);
  compute_log_target(proposed_);
  const auto decisions = step_.decide(current_.log_target, proposed_.log_target, streams_);
  PerLane<float> accepted{};
  for (size_t lane = 0; lane < count(); ++lane) {
    if (!decisions[lane]) continue;
    accepted[lane] = 1;
    adopt(lane);
  }
  return accepted;
}

void Walker::adopt(size_t lane) {
  moved_[lane] = true;
  copy(coordinates(proposed_)[lane], coordinates(current_)[lane]);
  current_.log_target[lane] = proposed_.log_target[lane];
  current_.draw.log_likelihood[lane] = proposed_.draw.log_likelihood[lane];
  for (size_t a = 0; a < 2 * oscillator_count(); ++a) {
    current_.widths[a][lane] = proposed_.widths[a][lane];
    current_.draw.amplitudes[a][lane] = proposed_.draw.amplitudes[a][lane];
    current_.linear.overlaps[a][lane] = proposed_.linear.overlaps[a][lane];
    for (size_t b = 0; b <= a; ++b) {
      current_.linear.gram[a][b][lane] = proposed_.linear.gram[a][b][lane];
    }
  }
}

void Walker::update_one(size_t oscillator, const sampler::GaussianMixture& mixture, Reach reach) {
  propose(oscillator * kCollapsedCount, kCollapsedCount, mixture, reach);
  project(proposed_, oscillator, oscillator_count(), Keep::kNo);
  keep_spectrum(model_->weights, accept(), scratch_, spectra_[oscillator]);
}

void Walker::update_time(const sampler::GaussianMixture& mixture, Reach reach) {
  propose(model_->time_coordinate(), 1, mixture, reach);
  overlap_kept(model_->weights, model_->merger_times_s(coordinates(proposed_)),
               {spectra_.data(), oscillator_count()}, absl::MakeSpan(proposed_.linear.overlaps));
  accept();
}

void Walker::update_all(const sampler::GaussianMixture& mixture, Reach reach) {
  propose(0, model_->dimension(), mixture, reach);
  project_all(proposed_);
  accept();
}

void Walker::store(sampler::Particles particles) const {
  const Rows<const double> collapsed(current_.coordinates.data(), count(), model_->dimension());
  for (size_t j = 0; j < oscillator_count(); ++j) {
    PerLane<double> amplitudes{};
    PerLane<double> phases{};
    for (size_t lane = 0; lane < count(); ++lane) {
      const Complex c = amplitude_of(current_.draw, j, lane);
      amplitudes[lane] = model_->amplitude_priors[j].log10_amplitude(c);
      phases[lane] = model_->amplitude_priors[j].phase(c);
    }
    model_->prior(j, kLog10Amplitude).to_normal({amplitudes.data(), count()});
    model_->prior(j, kPhase).to_normal({phases.data(), count()});
    for (size_t lane = 0; lane < count(); ++lane) {
      if (!moved_[lane]) continue;
      const Span<double> own = particles.points[lane].subspan(j * kFieldCount);
      own[kLog10Amplitude] = amplitudes[lane];
      own[kPhase] = phases[lane];
      for (size_t k = 0; k < kShapeFields.size(); ++k) {
        own[kShapeFields[k]] = collapsed[lane][j * kCollapsedCount + k];
      }
    }
  }
  for (size_t lane = 0; lane < count(); ++lane) {
    if (!moved_[lane]) continue;
    if (model_->has_time()) particles.points[lane].back() = collapsed[lane].back();
    particles.log_likelihoods[lane] = current_.draw.log_likelihood[lane];
  }
}

}  // namespace knell::postmerger
