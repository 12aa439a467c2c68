#include "capi/selftest/problems.hpp"

#include "lib/data/constants.hpp"
#include "lib/math/elementary.hpp"
#include "lib/math/random.hpp"

namespace knell::selftest {
namespace {

using capi::call;
using capi::defaults;
using capi::get;
using capi::length_of;
using capi::make;
using data::kDayS;

constexpr std::int64_t kMergerGpsS = 1187008882;
constexpr double kChirpMassMsun = 1.175;
constexpr double kSampleRateHz = 16384;
constexpr std::array kDetectors = {"H1", "L1", "V1"};
constexpr std::array<std::int64_t, 4> kOscillators = {
    KNELL_OSCILLATOR_PEAK, KNELL_OSCILLATOR_SPIRAL, KNELL_OSCILLATOR_2M0, KNELL_OSCILLATOR_HIGH};
constexpr double kLowestTdiHz = 1e-4;

double duration_s(const Remnant::Recipe& recipe) {
  return static_cast<double>(recipe.sample_count) / kSampleRateHz;
}

Owned<knell_network> make_network(const Remnant::Recipe& recipe) {
  auto options = defaults(knell_network_options_init);
  options.geocent_time_s = kMergerGpsS;
  options.ra_rad = 3.446;
  options.dec_rad = -0.408;
  options.sample_rate_hz = kSampleRateHz;
  options.duration_s = duration_s(recipe);
  options.window = recipe.window;
  auto network = make<knell_network>(knell_network_create, &options);
  call(knell_network_set_gate, network.get(), recipe.gate, 0.0);
  for (std::int64_t i = 0; i < recipe.detector_count; ++i) {
    call(knell_network_add_detector, network.get(), kDetectors.at(i), nullptr, nullptr, 0);
  }
  return network;
}

Priors priors_of(const Remnant::Recipe& recipe) {
  auto binary = defaults(knell_binary_init);
  binary.chirp_mass_msun = kChirpMassMsun;
  binary.lambda_tilde = recipe.lambda_tilde;
  Priors priors(recipe.oscillator_count * KNELL_PARAMETERS_PER_OSCILLATOR);
  call(knell_postmerger_get_priors, &binary, recipe.preset, capi::kNotGiven, kOscillators.data(),
       recipe.oscillator_count, priors.data(), length_of(priors));
  return priors;
}

Owned<knell_inspiral> make_inspiral(const knell_network* network, const Remnant::Recipe& recipe) {
  Random random({recipe.seed}, Purpose::kTest);
  Numbers draws;
  for (std::int64_t i = 0; i < recipe.inspiral_draw_count; ++i) {
    draws.insert(draws.end(), {kChirpMassMsun + random.uniform() / 100, 1 - random.uniform() / 5,
                               recipe.lambda_tilde * (0.75 + random.uniform() / 2), 0.01, 1});
  }
  auto options = defaults(knell_inspiral_options_init);
  options.preset = recipe.preset;
  return make<knell_inspiral>(knell_inspiral_create, network, &options, kOscillators.data(),
                              recipe.oscillator_count, draws.data(), length_of(draws));
}

Numbers middle_of(const Priors& priors) {
  Numbers point;
  for (const knell_prior& prior : priors) {
    const bool is_normal = prior.kind == KNELL_PRIOR_NORMAL;
    point.push_back(is_normal ? prior.mean : (prior.minimum + prior.maximum) / 2);
  }
  return point;
}

}  // namespace

Remnant::Remnant(const Recipe& recipe)
    : priors(priors_of(recipe)),
      source(middle_of(priors)),
      waveform(recipe.sample_count),
      strain(recipe.detector_count * recipe.sample_count),
      network(make_network(recipe)) {
  call(knell_postmerger_get_waveform, source.data(), length_of(source), kSampleRateHz,
       waveform.data(), length_of(waveform));

  auto injection = defaults(knell_injection_init);
  injection.snr = recipe.snr;
  injection.seed = recipe.seed;
  Numbers scaled = waveform;
  call(knell_network_inject, network.get(), &injection, scaled.data(), length_of(scaled),
       strain.data(), length_of(strain));
  for (std::int64_t i = 0; i < recipe.detector_count; ++i) {
    call(knell_network_set_strain, network.get(), i, kMergerGpsS, -duration_s(recipe) / 2,
         &strain[i * recipe.sample_count], recipe.sample_count);
  }
  likelihood = make<knell_postmerger>(knell_postmerger_create, network.get());
  if (recipe.inspiral_draw_count > 0) {
    inspiral = make_inspiral(network.get(), recipe);
    call(knell_inspiral_get_priors, inspiral.get(), priors.data(), length_of(priors));
  }
  if (recipe.fits_merger_time) priors.push_back({KNELL_PRIOR_UNIFORM, -5e-4, 5e-4, 0, 0});
}

Owned<knell_sampler> Remnant::create_sampler(const knell_sampler_options& options,
                                             const knell_pool* pool) const {
  if (inspiral) {
    return make<knell_sampler>(knell_inspiral_create_sampler, inspiral.get(), likelihood.get(),
                               priors.data(), length_of(priors), &options, pool);
  }
  return make<knell_sampler>(knell_postmerger_create_sampler, likelihood.get(), priors.data(),
                             length_of(priors), &options, pool);
}

void Remnant::add_fit(const knell_sampler* sampler, const knell_pool* pool, Hasher& hasher) const {
  const Numbers points = add_results(sampler, priors.size(), hasher);
  if (points.empty()) return;
  const auto band = get<knell_band>(knell_network_get_band, network.get());
  Numbers waveforms(3 * band.sample_count), amplitudes(3 * band.bin_count);
  call(knell_postmerger_reconstruct, likelihood.get(), points.data(), length_of(points),
       length_of(priors), waveforms.data(), length_of(waveforms), amplitudes.data(),
       length_of(amplitudes), pool);
  hasher.add(waveforms);
  hasher.add(amplitudes);

  const auto summary = get<knell_summary>(knell_sampler_get_summary, sampler);
  if (summary.verdict != KNELL_VERDICT_CONVERGED) return;
  const std::int64_t subset_count = 1 << (priors.size() / KNELL_PARAMETERS_PER_OSCILLATOR);
  for (std::int64_t subset = 0; subset < subset_count; ++subset) {
    hasher.add_value(get<knell_hypothesis>(knell_postmerger_get_hypothesis, sampler,
                                           KNELL_HYPOTHESIS_SUBSET, subset));
  }
}

Merger::Merger(const Recipe& recipe)
    : observatory(defaults(knell_observatory_init)),
      layout(defaults(knell_tdi_layout_init)),
      priors(KNELL_MBHB_DIMENSION) {
  observatory.mission = recipe.mission;
  observatory.tdi_generation = recipe.tdi_generation;
  observatory.reference_time_s = 100 * kDayS;
  layout.domain = recipe.domain;
  layout.duration_s = recipe.duration_s;
  layout.step_s = recipe.step_s;
  const auto sample_count = static_cast<std::int64_t>(recipe.duration_s / recipe.step_s);
  if (recipe.domain == KNELL_DOMAIN_TIME) {
    data.resize(layout.channel_count * sample_count);
  } else {
    layout.first_bin = 1 + static_cast<std::int64_t>(kLowestTdiHz * recipe.duration_s);
    data.resize(layout.channel_count * 2 * (sample_count / 2 + 1 - layout.first_bin));
  }
  call(knell_mbhb_get_priors, priors.data(), length_of(priors));
  call(knell_mbhb_simulate, &observatory, &layout, recipe.source.data(), length_of(recipe.source),
       &recipe.seed, data.data(), length_of(data));
  likelihood =
      make<knell_mbhb>(knell_mbhb_create, &observatory, &layout, data.data(), length_of(data));
}

Owned<knell_sampler> Merger::create_sampler(const knell_sampler_options& options,
                                            const knell_pool* pool) const {
  return make<knell_sampler>(knell_mbhb_create_sampler, likelihood.get(), priors.data(),
                             length_of(priors), &options, pool);
}

Owned<knell_trainer> Merger::create_trainer(const knell_training_options& options,
                                            const knell_pool* pool) const {
  return make<knell_trainer>(knell_mbhb_create_trainer, &observatory, &layout, priors.data(),
                             length_of(priors), &options, pool);
}

void Merger::add_fit(const knell_sampler* sampler, Hasher& hasher) const {
  const Numbers points = add_results(sampler, priors.size(), hasher);
  hasher.add_value(get<knell_mbhb_diagnostics>(knell_mbhb_get_diagnostics, sampler));
  if (points.empty()) return;
  hasher.add_value(
      get<knell_sky>(knell_mbhb_get_sky, &observatory, points.data(), length_of(points), 0));
}

Owned<knell_foreground> Merger::create_foreground() const {
  auto options = defaults(knell_foreground_options_init);
  options.start_time_s = observatory.reference_time_s - 2 * kDayS;
  options.duration_s = 4 * kDayS;
  return make<knell_foreground>(knell_foreground_create, &observatory, &options);
}

void Merger::add_signal(knell_foreground* foreground, const knell_pool* pool,
                        Hasher& hasher) const {
  Numbers signal(data.size());
  call(knell_foreground_finish, foreground, pool);
  call(knell_foreground_inject, foreground, &observatory, &layout, signal.data(),
       length_of(signal));
  hasher.add(signal);
}

std::int32_t Ridge::evaluate(const double* points, std::int64_t count, std::int64_t dimension,
                             double* log_likelihood, void* context) {
  const Ridge& ridge = *static_cast<const Ridge*>(context);
  const Rows<const double> rows(points, count, dimension);
  for (size_t i = 0; i < rows.count(); ++i) {
    double crest = 0.5;
    log_likelihood[i] = rows[i][0] > ridge.wall ? -math::kInfinity : 0;
    for (const double x : rows[i]) {
      log_likelihood[i] -= math::square((x - crest) / ridge.width) / 2;
      crest = 0.25 + x * x;
    }
  }
  return 0;
}

Pairs::Pairs(const Recipe& made_from)
    : recipe(made_from),
      parameters(recipe.count * recipe.parameter_count),
      data(recipe.count * recipe.data_count) {
  Random random({recipe.seed}, Purpose::kTest);
  random.fill_normal(absl::MakeSpan(parameters));
  random.fill_normal(absl::MakeSpan(data));
  const Rows<const double> causes(parameters.data(), recipe.count, recipe.parameter_count);
  const Rows<double> effects(data.data(), recipe.count, recipe.data_count);
  for (size_t i = 0; i < effects.count(); ++i) {
    for (size_t k = 0; k < effects.width(); ++k) {
      effects[i][k] = effects[i][k] / 4 + causes[i][0] * causes[i][k % causes.width()];
    }
  }
}

Owned<knell_trainer> Pairs::create_trainer(const knell_training_options& options,
                                           const knell_pool* pool) const {
  return make<knell_trainer>(knell_trainer_create, parameters.data(), length_of(parameters),
                             data.data(), length_of(data), recipe.count, &options, pool);
}

void Pairs::add_draws(const knell_flow* flow, std::int64_t count, const knell_pool* pool,
                      Hasher& hasher) const {
  Numbers draws(count * recipe.parameter_count);
  Numbers log_density(count);
  call(knell_flow_draw, flow, data.data(), recipe.data_count, recipe.seed, draws.data(),
       length_of(draws), pool);
  call(knell_flow_evaluate, flow, data.data(), recipe.data_count, draws.data(), length_of(draws),
       log_density.data(), count, pool);
  hasher.add(draws);
  hasher.add(log_density);
}

Numbers points_near(Span<const double> centre, const Priors& priors, double share, size_t count) {
  Random random({1}, Purpose::kTest);
  Numbers points;
  for (size_t i = 0; i < count; ++i) {
    for (size_t d = 0; d < priors.size(); ++d) {
      const double anywhere = std::lerp(priors[d].minimum, priors[d].maximum, random.uniform());
      points.push_back(centre[d] + share * (anywhere - centre[d]));
    }
  }
  return points;
}

Numbers add_results(const knell_sampler* sampler, size_t dimension, Hasher& hasher) {
  const auto summary = get<knell_summary>(knell_sampler_get_summary, sampler);
  Numbers trace(size_t{KNELL_TRACE_MAX_ROWS} * KNELL_TRACE_COLUMN_COUNT);
  get<std::int64_t>(knell_sampler_get_trace, sampler, trace.data(), length_of(trace));
  Numbers draws(summary.draw_count * summary.column_count);
  call_unconverged(knell_sampler_get_draws, sampler, draws.data(), length_of(draws));
  hasher.add_value(summary);
  hasher.add(trace);
  hasher.add(draws);

  Numbers points;
  for (std::int64_t i = 0; i < summary.draw_count; ++i) {
    const double* row = &draws[i * summary.column_count];
    points.insert(points.end(), row, row + dimension);
  }
  return points;
}

Owned<knell_flow> add_results(const knell_trainer* trainer, Hasher& hasher) {
  auto flow = make<knell_flow>(knell_trainer_create_flow, trainer);
  hasher.add_value(get<knell_training_progress>(knell_trainer_get_progress, trainer));
  hasher.add_value(capi::hash<std::byte>(saved(knell_flow_save, flow.get())));
  return flow;
}

}  // namespace knell::selftest
