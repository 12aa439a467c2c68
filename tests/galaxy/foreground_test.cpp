#include "tests/galaxy/time_domain.hpp"
#include "tests/support/simd_targets.hpp"

namespace knell::testing {
namespace {

const Binary kMiddling = {2e-23, 1.3e-3, 1e-17, -0.1, 4.66, 0.9, 0.4, 2.1};

Binary at_frequency(double frequency_hz, double drift_hz_per_s = 0) {
  Binary binary = kMiddling;
  binary.frequency_hz = frequency_hz;
  binary.drift_hz_per_s = drift_hz_per_s;
  return binary;
}

Scene series_scene(double step_s) {
  Scene scene;
  scene.options.snr_threshold = INFINITY;
  scene.layout.domain = KNELL_DOMAIN_TIME;
  scene.layout.step_s = step_s;
  return scene;
}

std::vector<double> expected_series(const Scene& scene, const Binaries& binaries, size_t count) {
  std::vector<double> values(scene.layout.channel_count * count);
  for (const Binary& binary : binaries) {
    const TimeDomain truth(scene.observatory, binary);
    for (size_t i = 0; i < values.size(); ++i) {
      const auto channel = static_cast<int>(i / count);
      const double t =
          scene.layout.start_time_s + static_cast<double>(i % count) * scene.layout.step_s;
      values[i] += scene.layout.channel_count == 3 ? truth.michelson(channel, t)
                                                   : truth.orthogonal(channel, t);
    }
  }
  return values;
}

double series_error(const Scene& scene, const Foreground& foreground, const Binaries& binaries) {
  constexpr size_t kCount = 600;
  return relative_error(scene.data(foreground, kCount), expected_series(scene, binaries, kCount));
}

TEST(Foreground, IsTheSumOfItsBinariesOnAnyDayOfTheYear) {
  Scene scene = series_scene(15);
  scene.layout.channel_count = 3;
  scene.observatory.orbit_phase_rad = 1;
  scene.observatory.rotation_phase_rad = 2;
  Binaries binaries = draw(3, 0, 6);
  for (size_t i = 0; i < binaries.size(); ++i) {
    binaries[i].amplitude = 1e-23;
    binaries[i].frequency_hz = 2e-3 + 2e-8 * static_cast<double>(i * i * i);
  }
  binaries[0].drift_hz_per_s = -3e-14;
  const Foreground foreground = scene.sum(binaries);
  for (const double day : {-2.0, 41.3, 183.0, 290.7, 367.8}) {
    scene.layout.start_time_s = day * kDayS;
    EXPECT_LT(series_error(scene, foreground, binaries), 3e-4) << day;
  }
}

TEST(Foreground, MatchesTheTimeDomainForEachMissionAndGeneration) {
  struct Case {
    const char* mission;
    int generation;
    Binary binary;
    double tolerance;
  };
  // The response leaves out the constellation's turning while light crosses it, which is of the
  // order of its rate of turning over the wave's frequency.
  for (const Case& one :
       {Case{"taiji", 1, at_frequency(1e-4), 3e-3}, Case{"taiji", 2, at_frequency(1e-3), 5e-4},
        Case{"lisa", 1, at_frequency(2.2e-2, 3e-13), 5e-4},
        Case{"lisa", 2, at_frequency(5e-6), 5e-2},
        Case{"tianqin", 1, at_frequency(5e-3, 1e-15), 3e-3}}) {
    Scene scene = series_scene(10);
    scene.observatory.mission = one.mission;
    scene.observatory.tdi_generation = one.generation;
    scene.cover_day(123.4);
    EXPECT_LT(series_error(scene, scene.sum({one.binary}), {one.binary}), one.tolerance)
        << one.mission << " at " << one.binary.frequency_hz;
  }
}

// A day's foreground has other bands, times and bins than a year's, so this bounds their error.
TEST(Foreground, IsTheSameWhateverTimeItCovers) {
  const Scene whole = series_scene(15);
  Binaries binaries = draw(4, 0, 300);
  for (Binary& binary : binaries) binary.amplitude = 1e-31 / std::pow(binary.frequency_hz, 2);
  const Foreground year = whole.sum(binaries);
  for (const double day : {-2.0, 150.5, 367.0}) {
    Scene part = whole;
    part.cover_day(day);
    EXPECT_LT(relative_error(part.data(year, 5760), part.data(part.sum(binaries), 5760)), 1e-5);
  }
}

TEST(Foreground, LeavesOutOfASeriesWhatWouldAlias) {
  Scene scene = series_scene(100);
  scene.cover_day(10);
  const Binary kept = at_frequency(4.45e-3);
  EXPECT_LT(series_error(scene, scene.sum({kept, at_frequency(5.02e-3)}), {kept}), 3e-4);
}

TEST(Foreground, HasTheFourierIntegralOfTheSegmentAsItsSpectrum) {
  Scene scene;
  scene.cover_day(200);
  scene.layout.duration_s = 7000;
  scene.layout.first_bin = 4;
  scene.layout.time_origin_s = 199.9 * kDayS;
  constexpr size_t kBins = 300;
  constexpr size_t kSteps = 2000;
  const TimeDomain truth(scene.observatory, kMiddling);
  const double step_s = scene.layout.duration_s / kSteps;
  std::vector<double> expected(4 * kBins);
  for (size_t n = 0; n < 2 * kSteps; ++n) {
    const size_t channel = n / kSteps;
    const double t = scene.layout.start_time_s + (static_cast<double>(n % kSteps) + 0.5) * step_s;
    const double area = truth.orthogonal(static_cast<int>(channel), t) * step_s;
    for (size_t i = 0; i < kBins; ++i) {
      const double f = static_cast<double>(scene.layout.first_bin + i) / scene.layout.duration_s;
      const double phase = 2 * kPi * f * (t - scene.layout.time_origin_s);
      expected[2 * (channel * kBins + i)] += area * std::cos(phase);
      expected[2 * (channel * kBins + i) + 1] -= area * std::sin(phase);
    }
  }
  scene.options.snr_threshold = INFINITY;
  EXPECT_LT(relative_error(scene.data(scene.sum({kMiddling}), 2 * kBins), expected), 2e-3);
}

TEST(Foreground, AddsToWhatTheArrayHolds) {
  for (const int domain : {KNELL_DOMAIN_FREQUENCY, KNELL_DOMAIN_TIME}) {
    Scene scene = series_scene(15);
    scene.layout.domain = domain;
    scene.cover_day(5);
    const Foreground foreground = scene.sum({kMiddling});
    const std::vector<double> once = scene.data(foreground, 200);
    std::vector<double> twice = once;
    call(knell_foreground_inject, foreground.get(), &scene.observatory, &scene.layout, twice.data(),
         twice.size());
    EXPECT_NEAR(relative_error(twice, once), 1, 1e-12);
  }
}

/// SNR^2 = (2 / S) times the integral of A^2 + E^2. A quarter of a cycle later, a sinusoid's square
/// is what it lacked of its peak's.
double expected_snr(knell_observatory observatory, const Binary& binary, double years) {
  constexpr int kCount = 400;
  const TimeDomain truth(observatory, binary);
  double sum = 0;
  for (int n = 0; n < kCount; ++n) {
    const double t = (n + 0.5) / kCount * years * kYearS;
    for (const double later_s : {0.0, 0.25 / binary.frequency_hz}) {
      sum += std::pow(truth.orthogonal(0, t + later_s), 2) +
             std::pow(truth.orthogonal(1, t + later_s), 2);
    }
  }
  observatory.confusion_years = years;
  std::array<double, 2> psd{};
  call(knell_observatory_get_psd, &observatory, &binary.frequency_hz, 1, psd.data(), psd.size());
  return std::sqrt(sum / kCount * years * kYearS / psd[0]);
}

TEST(Foreground, MeasuresTheSnrAgainstInstrumentAndConfusionNoise) {
  const Scene scene;
  for (const double years : {1.0, 2.6}) {
    for (const Binary& binary : {at_frequency(3e-4), kMiddling, at_frequency(9e-3)}) {
      double snr = 0;
      call(knell_galaxy_get_snr, &scene.observatory, years, &binary.amplitude,
           KNELL_GALAXY_DIMENSION, &snr, 1);
      EXPECT_NEAR(snr / expected_snr(scene.observatory, binary, years), 1, 1e-3);
    }
  }
}

TEST(Foreground, LeavesOutTheBinariesOverTheThresholdAndNoOthers) {
  Scene scene = series_scene(15);
  scene.options.snr_threshold = defaults(knell_foreground_options_init).snr_threshold;
  scene.cover_day(77);
  Binaries all = draw(5, 0, 12);
  all[0].inclination = 0;
  Binaries kept;
  for (size_t i = 0; i < all.size(); ++i) {
    all[i].frequency_hz = 5e-4 * static_cast<double>(i + 1);
    all[i].amplitude *= (i % 2 == 0 ? 7.02 : 6.98) / expected_snr(scene.observatory, all[i], 1);
    if (i % 2 == 1) kept.push_back(all[i]);
  }
  const Foreground foreground = scene.sum(all);
  const auto info = get<knell_foreground_info>(knell_foreground_get_info, foreground.get());
  EXPECT_EQ(info.binary_count, 12);
  EXPECT_EQ(info.resolved_count, 6);
  EXPECT_LT(series_error(scene, foreground, kept), 3e-4);
}

TEST(Foreground, IsTheSameForAnyThreadsAndAnyPartingOfItsBinaries) {
  constexpr size_t kCount = 300'000;  // More than one batch.
  Scene scene;
  scene.cover_day(30);
  const Pool pool = make_pool(3);
  const Foreground drawn = scene.start();
  call(knell_foreground_add_population, drawn.get(), 9, kCount, pool.get());
  call(knell_foreground_finish, drawn.get(), pool.get());

  const Foreground given = scene.start();
  for (size_t first = 0; first < kCount; first += kCount / 3) {
    const Binaries part = draw(9, static_cast<int64_t>(first), kCount / 3);
    call(knell_foreground_add_binaries, given.get(), &part[0].amplitude, length_of(part), nullptr);
  }
  call(knell_foreground_finish, given.get(), nullptr);
  EXPECT_GT(rms(scene.data(drawn, 400)), 0);
  EXPECT_EQ(scene.data(drawn, 400), scene.data(given, 400));
}

TEST(Foreground, IsTheSameOnEveryTargetWithFma) {
  Scene scene;
  scene.cover_day(30);
  expect_same_on_all_fma_targets([&] { return scene.data(scene.sum(draw(2, 0, 1001)), 400); });
}

TEST(Foreground, RefusesBadOptionsAndBinaries) {
  const auto creating = [](auto change) {
    Scene scene;
    change(scene.options);
    knell_foreground* foreground = nullptr;
    return attempt(knell_foreground_create, &scene.observatory, &scene.options, &foreground);
  };
  EXPECT_TRUE(fails(creating([](auto& o) { o.mission_years = 5; }), "0.5 to 4 for taiji"));
  EXPECT_TRUE(fails(creating([](auto& o) { o.snr_threshold = NAN; }), "snr_threshold"));
  EXPECT_TRUE(fails(creating([](auto& o) { o.duration_s = 0; }), "duration is 0"));

  const Foreground foreground = Scene().start();
  const auto adding = [&](const Binary& binary, int64_t length = KNELL_GALAXY_DIMENSION) {
    return attempt(knell_foreground_add_binaries, foreground.get(), &binary.amplitude, length,
                   nullptr);
  };
  EXPECT_TRUE(fails(adding(kMiddling, 7), "rows of 8"));
  EXPECT_TRUE(fails(adding(at_frequency(NAN)), "row 1 of the binaries, Frequency is nan"));
  Binary racing = at_frequency(1e-3, 1e-10);
  racing.amplitude = 1e-30;
  EXPECT_EQ(adding(racing).status, KNELL_OK);
  EXPECT_TRUE(fails(attempt(knell_foreground_finish, foreground.get(), nullptr), "binary 1, with"));
  EXPECT_TRUE(fails(adding(kMiddling), "has failed", KNELL_WRONG_STATE));
}

TEST(Foreground, RefusesDataThatItWasNotMadeFor) {
  Scene scene;
  scene.cover_day(30);
  const Foreground foreground = scene.start();
  std::vector<double> data(8);
  const auto injecting = [&](auto change) {
    Scene other = scene;
    change(other);
    return attempt(knell_foreground_inject, foreground.get(), &other.observatory, &other.layout,
                   data.data(), data.size());
  };
  EXPECT_TRUE(fails(injecting([](Scene&) {}), "not been finished", KNELL_WRONG_STATE));
  call(knell_foreground_finish, foreground.get(), nullptr);
  EXPECT_TRUE(fails(attempt(knell_foreground_add_population, foreground.get(), 1, 1, nullptr),
                    "finished already", KNELL_WRONG_STATE));
  EXPECT_TRUE(fails(injecting([](Scene& s) { s.layout.start_time_s += 1; }), "only from"));
  EXPECT_TRUE(fails(injecting([](Scene& s) { s.observatory.mission = "lisa"; }), "another"));
  EXPECT_TRUE(fails(injecting([](Scene& s) { s.observatory.tdi_generation = 2; }), "another"));
  EXPECT_EQ(injecting([](Scene&) {}).status, KNELL_OK);
  EXPECT_EQ(rms(data), 0);
}

}  // namespace
}  // namespace knell::testing
