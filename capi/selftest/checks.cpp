// Each check is as small as it can be while it still passes through its part of the library, since
// all of them also run unoptimised and under an emulator. Their fits have too few draws for use.

#include "capi/selftest/checks.hpp"

#include "capi/selftest/problems.hpp"
#include "lib/math/elementary.hpp"
#include "lib/math/linear.hpp"
#include "lib/math/random.hpp"
#include "lib/mbhb/parameters.hpp"

namespace knell::selftest {
namespace {

using capi::call;
using capi::defaults;
using capi::get;
using capi::length_of;
using capi::make;

/// Leaves the last vector part empty at every SIMD width.
constexpr std::int64_t kPointCount = 37;

knell_sampler_options short_fit(std::int64_t max_likelihood_calls) {
  auto options = defaults(knell_sampler_options_init);
  options.particles = 64;
  options.effective_draws = 64;
  options.max_likelihood_calls = max_likelihood_calls;
  return options;
}

knell_training_options short_training() {
  auto options = defaults(knell_training_options_init);
  options.rounds = 1;
  options.batch_size = 256;
  options.embedding_width = options.width = 16;
  options.embedding_blocks = options.blocks = 1;
  return options;
}

void functions(const knell_pool* /*pool*/, Hasher& hasher) {
  Random random({1}, Purpose::kTest);
  for (int exponent = -1070; exponent <= 1020; exponent += 10) {
    const double x = random.normal();
    hasher.add({x, random.gamma(0.7), math::exp(300 * x), math::sin(100 * x), math::atan2(x, -0.5),
                math::log(std::ldexp(1 + random.uniform(), exponent)), math::normal_cdf(5 * x),
                math::normal_quantile(math::exp(-50 * x * x))});
  }
}

// At the largest order, Eigen works in blocks.
void linear_algebra(const knell_pool* /*pool*/, Hasher& hasher) {
  constexpr size_t kOrder = math::kMaxMatrixOrder;
  constexpr size_t kCount = kOrder + 8;
  Numbers points(kCount * kOrder), mean(kOrder), covariance(kOrder * kOrder);
  Random({1}, Purpose::kTest).fill_normal(absl::MakeSpan(points));
  const Rows<double> matrix(covariance.data(), kOrder, kOrder);
  math::weighted_moments({points.data(), kCount, kOrder}, Numbers(kCount, 1), absl::MakeSpan(mean),
                         matrix);
  capi::value_of(math::cholesky_in_place(matrix));
  hasher.add(covariance);
}

void host_fit(const knell_pool* pool, Hasher& hasher) {
  const Priors priors = {{KNELL_PRIOR_NORMAL, -1, math::kInfinity, 0, 1},
                         {KNELL_PRIOR_PERIODIC, -1, 2, 0, 0},
                         {KNELL_PRIOR_LOG_UNIFORM, 0.1, 3, 0, 0}};
  const auto options = short_fit(20'000);
  const auto sampler = make<knell_sampler>(knell_sampler_create, priors.data(), length_of(priors),
                                           &options, nullptr, 0, pool);
  Ridge ridge;
  call_unconverged(knell_sampler_run, sampler.get(), Ridge::evaluate, nullptr, &ridge);
  add_results(sampler.get(), priors.size(), hasher);
}

void remnant_waveform(const knell_pool* /*pool*/, Hasher& hasher) {
  hasher.add(Remnant({.oscillator_count = 4}).waveform);
}

// A prime factor of 67 takes the Fourier transforms through Bluestein's algorithm.
void remnant_data(const knell_pool* /*pool*/, Hasher& hasher) {
  const Remnant remnant({.detector_count = 3, .sample_count = 536, .gate = KNELL_GATE_OFF});
  Numbers spectrum(2 * get<knell_band>(knell_network_get_band, remnant.network.get()).bin_count);
  call(knell_network_get_spectrum, remnant.network.get(), 2, spectrum.data(), length_of(spectrum));
  hasher.add(remnant.strain);
  hasher.add(spectrum);
}

void noise_estimate(const knell_pool* /*pool*/, Hasher& hasher) {
  constexpr double kRateHz = 2048;
  Numbers strain(8192), frequency_hz(KNELL_NOISE_MAX_ROWS), psd(KNELL_NOISE_MAX_ROWS);
  Random({1}, Purpose::kTest).fill_normal(absl::MakeSpan(strain));
  std::int64_t row_count = 0;
  call(knell_noise_estimate, strain.data(), length_of(strain), kRateHz, 2.0, 0.125,
       frequency_hz.data(), psd.data(), length_of(psd), &row_count, nullptr);
  hasher.add({psd.data(), static_cast<size_t>(row_count)});
}

void remnant_likelihood(const knell_pool* pool, Hasher& hasher) {
  const Remnant remnant({.sample_count = 2048, .oscillator_count = 4, .fits_merger_time = true});
  const Numbers points =
      points_near(Numbers(remnant.priors.size()), remnant.priors, 1, kPointCount);
  Numbers values(kPointCount);
  for (const auto function : {knell_postmerger_evaluate, knell_postmerger_get_spectral_peaks}) {
    call(function, remnant.likelihood.get(), points.data(), length_of(points), values.data(),
         kPointCount, pool);
    hasher.add(values);
  }
}

void add_fit(const Remnant& remnant, const knell_pool* pool, Hasher& hasher) {
  const auto sampler = remnant.create_sampler(short_fit(100'000), pool);
  call_unconverged(knell_sampler_run, sampler.get(), nullptr, nullptr, nullptr);
  remnant.add_fit(sampler.get(), pool, hasher);
}

void remnant_fit(const knell_pool* pool, Hasher& hasher) { add_fit(Remnant({}), pool, hasher); }

void uncertain_remnant_fit(const knell_pool* pool, Hasher& hasher) {
  add_fit(Remnant({.sample_count = 1024,
                   .oscillator_count = 1,
                   .fits_merger_time = true,
                   .inspiral_draw_count = 50}),
          pool, hasher);
}

void gated_fit(const knell_pool* pool, Hasher& hasher) {
  add_fit(Remnant({.detector_count = 1, .gate = KNELL_GATE_ON, .oscillator_count = 1}), pool,
          hasher);
}

constexpr Merger::Recipe kShortMerger = {.duration_s = 10800, .step_s = 45};

void merger_waveform(const knell_pool* /*pool*/, Hasher& hasher) {
  Numbers frequency_hz = {1e-4};
  while (frequency_hz.back() < 0.03) frequency_hz.push_back(1.05 * frequency_hz.back());
  Numbers waveform(3 * frequency_hz.size());
  hasher.add_value(get<double>(knell_mbhb_get_waveform, kShortMerger.source.data(),
                               KNELL_MBHB_DIMENSION, frequency_hz.data(), length_of(frequency_hz),
                               waveform.data(), length_of(waveform)));
  hasher.add(waveform);
}

void merger_data(const knell_pool* /*pool*/, Hasher& hasher) {
  hasher.add(Merger({.mission = "tianqin", .tdi_generation = 1, .duration_s = 10800}).data);
  hasher.add(Merger({.mission = "lisa", .domain = KNELL_DOMAIN_TIME, .duration_s = 10800}).data);
}

void add_likelihoods(const knell_mbhb* likelihood, const Numbers& points, const knell_pool* pool,
                     Hasher& hasher) {
  Numbers values(points.size() / KNELL_MBHB_DIMENSION);
  call(knell_mbhb_evaluate, likelihood, points.data(), length_of(points), values.data(),
       length_of(values), pool);
  hasher.add(values);
  hasher.add_value(get<knell_mbhb_info>(knell_mbhb_get_info, likelihood));
}

void merger_likelihood(const knell_pool* pool, Hasher& hasher) {
  for (const std::int64_t domain : {KNELL_DOMAIN_FREQUENCY, KNELL_DOMAIN_TIME}) {
    const Merger merger({.domain = domain, .duration_s = 10800, .step_s = 45});
    const Numbers points = points_near(kShortMerger.source, merger.priors, 1, kPointCount);
    add_likelihoods(merger.likelihood.get(), points, pool, hasher);
  }
}

void heterodyned_likelihood(const knell_pool* pool, Hasher& hasher) {
  const Merger merger({});
  const Numbers points = points_near(kShortMerger.source, merger.priors, 1e-3, kPointCount);
  const auto fast = make<knell_mbhb>(knell_mbhb_create_fast, merger.likelihood.get(), points.data(),
                                     8 * KNELL_MBHB_DIMENSION);
  add_likelihoods(fast.get(), points, pool, hasher);
}

void add_fit(const Merger& merger, const knell_sampler_options& options, const knell_pool* pool,
             Hasher& hasher) {
  const auto sampler = merger.create_sampler(options, pool);
  call_unconverged(knell_sampler_run, sampler.get(), nullptr, nullptr, nullptr);
  merger.add_fit(sampler.get(), hasher);
}

/// With fewer chirp masses to search, and distances about the source's.
Merger narrowed_merger(double distance_mpc) {
  Merger::Recipe recipe = kShortMerger;
  recipe.source[mbhb::kDistance] = distance_mpc;
  Merger merger(recipe);
  merger.priors[mbhb::kChirpMass].minimum = 7e5;
  merger.priors[mbhb::kDistance].maximum = 2 * distance_mpc;
  return merger;
}

void merger_fit(const knell_pool* pool, Hasher& hasher) {
  add_fit(narrowed_merger(9e4), short_fit(50'000), pool, hasher);
}

// At an SNR of about 9, the fit anneals from the prior. It is cut short.
void faint_merger_fit(const knell_pool* pool, Hasher& hasher) {
  add_fit(narrowed_merger(7e6), short_fit(5000), pool, hasher);
}

void foreground(const knell_pool* pool, Hasher& hasher) {
  const Merger merger(kShortMerger);
  const auto galaxy = merger.create_foreground();
  call(knell_foreground_add_population, galaxy.get(), 1, 1000, pool);
  merger.add_signal(galaxy.get(), pool, hasher);
}

Owned<knell_flow> train(const Pairs& pairs, const knell_pool* pool, Hasher& hasher) {
  const auto trainer = pairs.create_trainer(short_training(), pool);
  call(knell_trainer_step, trainer.get());
  return add_results(trainer.get(), hasher);
}

void flow_training(const knell_pool* pool, Hasher& hasher) { train(Pairs({}), pool, hasher); }

void flow_draws(const knell_pool* pool, Hasher& hasher) {
  const Pairs pairs({});
  Hasher of_training;
  pairs.add_draws(train(pairs, pool, of_training).get(), kPointCount, pool, hasher);
}

void merger_training(const knell_pool* pool, Hasher& hasher) {
  const Merger merger(kShortMerger);
  auto options = short_training();
  options.batch_size = 128;
  const auto trainer = merger.create_trainer(options, pool);
  call(knell_trainer_step, trainer.get());
  add_results(trainer.get(), hasher);
}

void built_in_flow(const knell_pool* pool, Hasher& hasher) {
  auto options = short_fit(0);
  options.method = KNELL_METHOD_FLOW_ONLY;
  add_fit(Merger({}), options, pool, hasher);
}

constexpr std::array kChecks = {
    Check{"elementary functions", functions},
    Check{"linear algebra", linear_algebra},
    Check{"generic fit", host_fit},
    Check{"noise estimate", noise_estimate},
    Check{"post-merger waveform", remnant_waveform},
    Check{"post-merger data", remnant_data},
    Check{"post-merger likelihood", remnant_likelihood},
    Check{"post-merger fit", remnant_fit},
    Check{"fit with an inspiral", uncertain_remnant_fit},
    Check{"gated fit", gated_fit},
    Check{"black-hole waveform", merger_waveform},
    Check{"black-hole data", merger_data},
    Check{"black-hole likelihood", merger_likelihood},
    Check{"heterodyned likelihood", heterodyned_likelihood},
    Check{"black-hole fit", merger_fit},
    Check{"faint black-hole fit", faint_merger_fit},
    Check{"Galactic foreground", foreground},
    Check{"flow training", flow_training},
    Check{"flow draws", flow_draws},
    Check{"black-hole training", merger_training},
    Check{"built-in flow", built_in_flow},
};

}  // namespace

Span<const Check> checks() { return kChecks; }

}  // namespace knell::selftest
