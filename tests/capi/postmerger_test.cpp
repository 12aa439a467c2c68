#include <array>
#include <cmath>
#include <thread>

#include "tests/capi/support.hpp"

namespace knell::testing {
namespace {

using Network = std::shared_ptr<knell_network>;
using Likelihood = std::shared_ptr<knell_postmerger>;
using Point = std::array<double, 5>;

constexpr int64_t kMerger = 1187008882;
constexpr int64_t kSamples = 2048;
constexpr Point kTruth = {-20.5, -2.3, 2700, 0, 1};

knell_network_options segment() {
  knell_network_options options = defaults(knell_network_options_init);
  options.geocent_time_s = kMerger;
  options.ra_rad = 3.446;
  options.dec_rad = -0.408;
  options.psi_rad = 0.3;
  options.window = KNELL_WINDOW_NONE;
  return options;
}

Network empty_network(const knell_network_options& options = segment()) {
  return make(knell_network_free, knell_network_create, &options);
}

std::vector<double> waveform_of(const Point& point) {
  std::vector<double> waveform(kSamples);
  call(knell_postmerger_get_waveform, point.data(), 5, 16384.0, waveform.data(), kSamples);
  return waveform;
}

/// kTruth in H1 and L1, with noise if there is a seed.
Network observed(uint64_t seed = 0) {
  Network network = empty_network();
  for (const char* name : {"H1", "L1"}) {
    call(knell_network_add_detector, network.get(), name, nullptr, nullptr, 0);
  }
  knell_injection injection = defaults(knell_injection_init);
  injection.add_noise = seed != 0;
  injection.seed = seed;
  std::vector<double> strain(2 * kSamples);
  call(knell_network_inject, network.get(), &injection, waveform_of(kTruth).data(), kSamples,
       strain.data(), strain.size());
  for (const int i : {0, 1}) {
    call(knell_network_set_strain, network.get(), i, kMerger, -0.0625, &strain[i * kSamples],
         kSamples);
  }
  return network;
}

Likelihood likelihood_of(const Network& network) {
  return make(knell_postmerger_free, knell_postmerger_create, network.get());
}

double evaluate(const Likelihood& likelihood, const double* point) {
  double value = NAN;
  call(knell_postmerger_evaluate, likelihood.get(), point, 5, &value, 1, nullptr);
  return value;
}

Sampler fit_of(const Likelihood& likelihood, const Pool& pool = nullptr) {
  knell_binary binary = defaults(knell_binary_init);
  binary.chirp_mass_msun = 1.175;
  binary.lambda_tilde = 800;
  const int64_t peak = KNELL_OSCILLATOR_PEAK;
  std::array<knell_prior, 5> priors = {};
  call(knell_postmerger_get_priors, &binary, KNELL_PRESET_DEFAULT, NAN, &peak, 1, priors.data(), 5);
  knell_sampler_options options = defaults(knell_sampler_options_init);
  options.particles = 128;
  options.effective_draws = 300;
  return make(knell_sampler_free, knell_postmerger_create_sampler, likelihood.get(), priors.data(),
              5, &options, pool.get());
}

std::vector<double> run(const Sampler& sampler) {
  call(knell_sampler_run, sampler.get(), nullptr, nullptr, nullptr);
  return result_of(sampler);
}

/// Of kTruth's oscillator and another, with further fits.
Sampler extended_fit(const Likelihood& likelihood, const Pool& pool) {
  std::vector<knell_prior> priors;
  for (const double lowest_hz : {2500, 1500}) {
    for (const auto& [low, high] :
         {std::pair{-24.0, -19.0}, {-4, 0}, {lowest_hz, lowest_hz + 400}, {0, 0}, {-M_PI, M_PI}}) {
      priors.push_back({low < high ? KNELL_PRIOR_UNIFORM : KNELL_PRIOR_FIXED, low, high, 0, 1});
    }
  }
  knell_sampler_options options = defaults(knell_sampler_options_init);
  options.particles = 128;
  options.effective_draws = 300;
  Sampler sampler = make(knell_sampler_free, knell_postmerger_create_sampler, likelihood.get(),
                         priors.data(), 10, &options, pool.get());
  call(knell_postmerger_fit_subsets, sampler.get());
  return sampler;
}

TEST(PostmergerApi, AFurtherFitIsCancelledAndResumed) {
  const Likelihood likelihood = likelihood_of(observed(1));
  const Sampler first = extended_fit(likelihood, nullptr);
  const knell_progress_function stop_late = [](const knell_progress* progress, void*) -> int32_t {
    return progress->fraction_done > 0.9;
  };
  EXPECT_EQ(attempt(knell_sampler_run, first.get(), nullptr, stop_late, nullptr).status,
            KNELL_CANCELLED);
  knell_hypothesis row = {};
  const auto ask = [&](const Sampler& sampler, int64_t kind, int64_t index) {
    return attempt(knell_postmerger_get_hypothesis, sampler.get(), kind, index, &row);
  };
  EXPECT_TRUE(fails(ask(first, KNELL_HYPOTHESIS_SUBSET, 2), "not finished", KNELL_WRONG_STATE));

  const Sampler second = extended_fit(likelihood, make_pool(3));
  ASSERT_EQ(load(second, save(first)).status, KNELL_OK);
  EXPECT_TRUE(run(first) == run(second));
  EXPECT_TRUE(save(first) == save(second));
  ASSERT_EQ(ask(second, KNELL_HYPOTHESIS_SUBSET, 2).status, KNELL_OK);
  EXPECT_EQ(row.basis, KNELL_BASIS_FIT);
  EXPECT_TRUE(fails(ask(second, KNELL_HYPOTHESIS_OSCILLATOR, 2), "index"));
  EXPECT_TRUE(fails(ask(second, 3, 0), "kind"));
}

TEST(DetectorApi, ResponseIsBilbys) {
  const auto seen =
      get<knell_response>(knell_detector_get_response, "H1", 3.446, -0.408, 0.3, kMerger);
  EXPECT_NEAR(seen.f_plus, -0.4344681, 1e-6);
  EXPECT_NEAR(seen.f_cross, -0.7756643, 1e-6);
  EXPECT_NEAR(seen.delay_s, 0.01879301, 1e-8);
}

TEST(NetworkApi, EveryDetectorsDefaultNoiseCoversTheDefaultBand) {
  const Network network = empty_network();
  for (const char* name : {"H1", "L1", "V1", "K1", "ET1", "ET2", "ET3", "CE", "NEMO"}) {
    EXPECT_EQ(attempt(knell_network_add_detector, network.get(), name, nullptr, nullptr, 0).message,
              "");
  }
}

TEST(NetworkApi, InnerProductAndNoiseEvidenceOfASpectrumInWhiteNoise) {
  const Network network = empty_network();
  const std::array<double, 2> frequency_hz = {1, 8000};
  const std::array<double, 2> psd = {1e-46, 1e-46};
  call(knell_network_add_detector, network.get(), "V1", frequency_hz.data(), psd.data(), 2);
  const auto band = get<knell_band>(knell_network_get_band, network.get());
  EXPECT_EQ(band.first_bin, 63);   // 504 Hz
  EXPECT_EQ(band.bin_count, 561);  // to 4984 Hz
  const std::vector<double> spectrum(2 * band.bin_count, 1e-23);
  const double power = 4 * 561 * 2 * 8;  // 4 sum |a|^2 / S df
  EXPECT_NEAR(get<double>(knell_network_get_inner_product, network.get(), 0, spectrum.data(),
                          spectrum.data(), spectrum.size()),
              power, 1e-6);
  call(knell_network_set_spectrum, network.get(), 0, kMerger, -0.0625, spectrum.data(),
       spectrum.size());
  EXPECT_NEAR(get<double>(knell_postmerger_get_noise_evidence, likelihood_of(network).get()),
              -power / 2, 1e-6);
}

TEST(PostmergerApi, WithoutNoiseTheLikelihoodFollowsFromSnrsAndTheFittingFactor) {
  const Network network = observed();
  const Point other = {-20.6, -2.2, 2720, 0, 0.8};
  const std::vector<double> a = waveform_of(kTruth);
  const std::vector<double> b = waveform_of(other);
  const auto snr_a = get<double>(knell_network_get_snr, network.get(), a.data(), kSamples);
  const auto snr_b = get<double>(knell_network_get_snr, network.get(), b.data(), kSamples);
  const auto overlap =
      get<double>(knell_network_get_fitting_factor, network.get(), a.data(), b.data(), kSamples);
  ASSERT_GT(snr_a, 10);
  const Likelihood likelihood = likelihood_of(network);
  EXPECT_NEAR(evaluate(likelihood, kTruth.data()), snr_a * snr_a / 2, 0.01);
  EXPECT_NEAR(evaluate(likelihood, other.data()), overlap * snr_a * snr_b - snr_b * snr_b / 2,
              0.01);

  double peak_hz = 0;
  call(knell_postmerger_get_spectral_peaks, likelihood.get(), kTruth.data(), 5, &peak_hz, 1,
       nullptr);
  EXPECT_NEAR(peak_hz, 2700, 0.1);
}

TEST(PostmergerApi, ThreadsShareALikelihoodAndAPool) {
  const Likelihood likelihood = likelihood_of(observed(1));
  constexpr size_t kCount = 300;
  std::vector<double> points;
  std::vector<double> singly;
  for (size_t i = 0; i < kCount; ++i) {
    const Point point = {-21, -2, 2000 + 3.0 * static_cast<double>(i), 1, 0};
    points.insert(points.end(), point.begin(), point.end());
    singly.push_back(evaluate(likelihood, point.data()));
  }
  const Pool pool = make_pool(3);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int repeat = 0; repeat < 10; ++repeat) {
        std::vector<double> values(kCount);
        call(knell_postmerger_evaluate, likelihood.get(), points.data(), points.size(),
             values.data(), kCount, repeat % 2 == 0 ? pool.get() : nullptr);
        EXPECT_TRUE(values == singly);
      }
    });
  }
}

TEST(PostmergerApi, AFitHasTheSameBytesOnAnyThreadsAndAcrossCheckpoints) {
  const Likelihood likelihood = likelihood_of(observed(1));
  const std::vector<double> expected = run(fit_of(likelihood));
  EXPECT_EQ(expected[5], evaluate(likelihood, expected.data()));
  for (const int threads : {2, 7}) {
    EXPECT_TRUE(run(fit_of(likelihood, make_pool(threads))) == expected) << threads;
  }
  Sampler sampler = fit_of(likelihood);
  while (!finished(sampler)) {
    call(knell_sampler_step, sampler.get());
    const std::string bytes = save(sampler);
    sampler = fit_of(likelihood);
    ASSERT_EQ(load(sampler, bytes).status, KNELL_OK);
  }
  EXPECT_TRUE(result_of(sampler) == expected);
  EXPECT_TRUE(fails(load(fit_of(likelihood_of(observed(2))), save(sampler)), "other data"));
}

TEST(PostmergerApi, TheReconstructionOfOnePointIsItsWaveform) {
  std::vector<double> waveforms(3 * kSamples);
  std::vector<double> amplitudes(size_t{3} * 561);
  call(knell_postmerger_reconstruct, likelihood_of(observed()).get(), kTruth.data(), 5, 5,
       waveforms.data(), waveforms.size(), amplitudes.data(), amplitudes.size(), nullptr);
  const std::vector<double> expected = waveform_of(kTruth);
  for (size_t i = 0; i < waveforms.size(); ++i) {
    ASSERT_NEAR(waveforms[i], expected[i % kSamples], 1e-26) << i;
  }
}

TEST(PostmergerApi, PredictsFromComponents) {
  knell_binary binary = defaults(knell_binary_init);
  binary.mass_1_msun = binary.mass_2_msun = 1.35;
  binary.lambda_1 = binary.lambda_2 = 300;
  binary.radius_km = 11.4;
  const auto prediction = get<knell_prediction>(knell_binary_predict, &binary);
  const double chirp_mass = 1.35 / std::pow(2, 0.2);
  EXPECT_NEAR(prediction.chirp_mass_msun, chirp_mass, 1e-12);
  EXPECT_NEAR(prediction.lambda_tilde, 300, 1e-9);
  // Eq. 4 of arXiv:2501.11518.
  EXPECT_NEAR(prediction.f_peak_hz,
              1e3 * (1.392 - 0.108 * chirp_mass + 51.70 / std::sqrt(300)) / chirp_mass, 1e-6);
  EXPECT_EQ(prediction.spectral_type, KNELL_SPECTRAL_TYPE_I);
  EXPECT_EQ(prediction.prompt_collapse_likely, 1);
  EXPECT_EQ(prediction.lambda_tilde_outside_calibration, 0);
}

TEST(PostmergerApi, RefusesBadArguments) {
  const Network network = empty_network();
  knell_postmerger* none = nullptr;
  const auto add = [&](const char* name) {
    return attempt(knell_network_add_detector, network.get(), name, nullptr, nullptr, 0);
  };
  EXPECT_TRUE(fails(attempt(knell_postmerger_create, network.get(), &none), "no detector"));
  EXPECT_TRUE(fails(add("h1"), "did you mean 'H1'"));
  EXPECT_TRUE(fails(add(nullptr), "null"));
  EXPECT_EQ(add("H1").status, KNELL_OK);
  EXPECT_TRUE(fails(add("H1"), "twice"));
  EXPECT_TRUE(fails(attempt(knell_postmerger_create, network.get(), &none), "H1 has no data"));

  std::vector<double> strain(kSamples);
  const auto set = [&](int64_t detector, double offset_s) {
    return attempt(knell_network_set_strain, network.get(), detector, kMerger, offset_s,
                   strain.data(), kSamples);
  };
  EXPECT_TRUE(fails(set(1, -0.0625), "detector is 1"));
  EXPECT_TRUE(fails(set(0, 0), "does not hold"));
  strain[7] = NAN;
  EXPECT_TRUE(fails(set(0, -0.0625), "strain[7] is nan"));

  const Likelihood likelihood = likelihood_of(observed());
  std::array<double, 2> values = {};
  const auto evaluate_strain = [&](int64_t length, int64_t count) {
    return attempt(knell_postmerger_evaluate, likelihood.get(), strain.data(), length,
                   values.data(), count, nullptr);
  };
  EXPECT_TRUE(fails(evaluate_strain(4, 1), "4 parameters"));
  EXPECT_TRUE(fails(evaluate_strain(11, 2), "length of points is 11"));
  EXPECT_TRUE(fails(evaluate_strain(10, 2), "points[7] is nan"));
  EXPECT_TRUE(fails(evaluate_strain(5, 0), "count is 0"));
  EXPECT_EQ(evaluate_strain(0, 0).status, KNELL_OK);
}

}  // namespace
}  // namespace knell::testing
