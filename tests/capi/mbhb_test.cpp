#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <numbers>

#include "tests/capi/support.hpp"

namespace knell::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;
using Likelihood = std::shared_ptr<knell_mbhb>;
using Point = std::array<double, KNELL_MBHB_DIMENSION>;
using Priors = std::array<knell_prior, KNELL_MBHB_DIMENSION>;

constexpr double kDayS = 86400;
constexpr double kPi = std::numbers::pi;
constexpr size_t kTime = 4, kDistance = 6, kInclination = 7, kLatitude = 8, kLongitude = 9;
constexpr size_t kBinCount = 2872;

/// Table 4 of arXiv:2407.07125.
constexpr Point kSource = {531067.4, 0.6355, 0.2930, 0.2726, 24.192, 0.5412,
                           47054.1,  0.8207, 0.0459, 3.3544, 1.5634};

/// The paper's day of Taiji data.
struct Event {
  Event() {
    observatory.reference_time_s = 30 * kDayS;
    layout.first_bin = 9;
  }

  void simulate(const Point& point, const std::uint64_t* noise_seed) {
    call(knell_mbhb_simulate, &observatory, &layout, point.data(), point.size(), noise_seed,
         data.data(), data.size());
  }

  [[nodiscard]] Likelihood likelihood() const {
    return make(knell_mbhb_free, knell_mbhb_create, &observatory, &layout, data.data(),
                data.size());
  }

  [[nodiscard]] Outcome try_likelihood() const {
    knell_mbhb* made = nullptr;
    Outcome outcome =
        attempt(knell_mbhb_create, &observatory, &layout, data.data(), data.size(), &made);
    knell_mbhb_free(made);
    return outcome;
  }

  knell_observatory observatory = defaults(knell_observatory_init);
  knell_tdi_layout layout = defaults(knell_tdi_layout_init);
  std::vector<double> data = std::vector<double>(4 * kBinCount);
};

Likelihood noisy_likelihood(std::uint64_t seed) {
  Event event;
  event.simulate(kSource, &seed);
  return event.likelihood();
}

/// Of knell_mbhb_evaluate or knell_mbhb_get_snr.
template <class Function>
double value_at(Function function, const Likelihood& likelihood, const Point& point) {
  double value = 0;
  call(function, likelihood.get(), point.data(), point.size(), &value, 1, nullptr);
  return value;
}

knell_mbhb_info info_of(const Likelihood& likelihood) {
  return get<knell_mbhb_info>(knell_mbhb_get_info, likelihood.get());
}

Priors paper_priors() {
  Priors priors;
  call(knell_mbhb_get_priors, priors.data(), priors.size());
  return priors;
}

Sampler make_fit(const Likelihood& likelihood, const Pool& pool = nullptr) {
  const Priors priors = paper_priors();
  return make(knell_sampler_free, knell_mbhb_create_sampler, likelihood.get(), priors.data(),
              priors.size(), nullptr, pool.get());
}

void finish(const Sampler& fit) { call(knell_sampler_run, fit.get(), nullptr, nullptr, nullptr); }

TEST(MbhbApi, ThePapersSourceHasItsSnrAndLeavesNoResidual) {
  Event event;
  event.simulate(kSource, nullptr);
  const Likelihood likelihood = event.likelihood();
  const double snr = value_at(knell_mbhb_get_snr, likelihood, kSource);
  EXPECT_NEAR(snr, 1544.93, 0.01);
  EXPECT_NEAR(value_at(knell_mbhb_evaluate, likelihood, kSource), snr * snr / 2, 1e-4);
  const knell_mbhb_info info = info_of(likelihood);
  EXPECT_NEAR(info.log_noise_evidence, -snr * snr / 2, 1e-4);
  EXPECT_EQ(info.start_time_s, 30 * kDayS - 77760);
  EXPECT_EQ(info.bin_count, kBinCount);
}

TEST(MbhbApi, SimulatedNoiseHasThePowerThatIsExpectedInBothDomains) {
  for (const int64_t domain : {KNELL_DOMAIN_FREQUENCY, KNELL_DOMAIN_TIME}) {
    Event event;
    event.layout.domain = domain;
    if (domain == KNELL_DOMAIN_TIME) event.data.resize(size_t{2} * 5760);
    const std::uint64_t seed = 5;
    call(knell_mbhb_simulate, &event.observatory, &event.layout, nullptr, 0, &seed,
         event.data.data(), event.data.size());
    const knell_mbhb_info info = info_of(event.likelihood());
    EXPECT_NEAR(-2 * info.log_noise_evidence / info.expected_noise_power, 1, 0.05);
  }
}

TEST(MbhbApi, TheFastLikelihoodAgreesOnFewNodesAndOutlivesItsParent) {
  Likelihood full = noisy_likelihood(1);
  Point nearby = kSource;
  nearby[0] += 100;
  const double expected = value_at(knell_mbhb_evaluate, full, nearby);
  const Likelihood fast =
      make(knell_mbhb_free, knell_mbhb_create_fast, full.get(), kSource.data(), kSource.size());
  full.reset();
  EXPECT_NEAR(value_at(knell_mbhb_evaluate, fast, nearby), expected, 0.03);
  EXPECT_LT(info_of(fast).node_count, kBinCount / 4);
}

// The values are those of an independent NumPy code.
TEST(MbhbApi, FramesAndSkyImages) {
  const knell_observatory observatory = Event().observatory;
  Point point = kSource;
  call(knell_mbhb_change_frame, &observatory, KNELL_FRAME_DETECTOR, point.data(), point.size());
  EXPECT_NEAR(point[kTime] - kSource[kTime], 475.71835, 1e-5);
  EXPECT_NEAR(point[kLatitude], 1.01324565, 1e-8);
  EXPECT_NEAR(point[kLongitude], 3.05855192, 1e-8);

  std::array<Point, KNELL_SKY_MODE_COUNT> images;
  const int64_t length = images.size() * point.size();
  call(knell_mbhb_get_sky_images, point.data(), point.size(), images[0].data(), length);
  EXPECT_NEAR(images[1][kLongitude], point[kLongitude] + kPi / 2, 1e-12);
  EXPECT_NEAR(images[4][kLatitude], -point[kLatitude], 1e-12);
  call(knell_mbhb_change_frame, &observatory, KNELL_FRAME_BARYCENTRE, images[0].data(), length);
  EXPECT_THAT(images[0], Pointwise(DoubleNear(1e-8), kSource));

  images[7] = images[4];
  const auto sky = get<knell_sky>(knell_mbhb_get_sky, &observatory, images[0].data(), length, 0);
  EXPECT_DOUBLE_EQ(sky.mode_weights[4], 0.25);
  EXPECT_EQ(sky.mode_weights[7], 0);
}

TEST(MbhbApi, ASourceMovedToAnotherDayLooksTheSameToTheDetector) {
  const knell_observatory from = Event().observatory;
  knell_observatory to = from;
  to.reference_time_s = 200 * kDayS;
  Point original = kSource;
  Point moved = kSource;
  double jacobian = 0;
  call(knell_mbhb_move_reference_time, &from, to.reference_time_s, moved.data(), moved.size(),
       &jacobian, 1);
  EXPECT_NEAR(jacobian, 1, 2e-4);
  EXPECT_GT(std::abs(moved[kLongitude] - kSource[kLongitude]), 0.1);
  call(knell_mbhb_change_frame, &from, KNELL_FRAME_DETECTOR, original.data(), original.size());
  call(knell_mbhb_change_frame, &to, KNELL_FRAME_DETECTOR, moved.data(), moved.size());
  EXPECT_THAT(moved, Pointwise(DoubleNear(1e-6), original));
}

TEST(MbhbApi, AFitResumesOnOtherThreadsToTheSameBytesAndKnowsItsData) {
  const Likelihood likelihood = noisy_likelihood(1);
  const Sampler unbroken = make_fit(likelihood);
  for (int i = 0; i < 3; ++i) call(knell_sampler_step, unbroken.get());
  ASSERT_FALSE(finished(unbroken));
  const std::string checkpoint = save(unbroken);
  finish(unbroken);

  EXPECT_TRUE(fails(load(make_fit(noisy_likelihood(2)), checkpoint), "other data"));
  const Sampler resumed = make_fit(likelihood, make_pool(3));
  ASSERT_EQ(load(resumed, checkpoint).status, KNELL_OK);
  finish(resumed);
  EXPECT_TRUE(result_of(resumed) == result_of(unbroken));
  EXPECT_EQ(get<knell_summary>(knell_sampler_get_summary, resumed.get()).column_count, 18);
  EXPECT_NEAR(get<knell_mbhb_diagnostics>(knell_mbhb_get_diagnostics, resumed.get()).search_snr,
              1545, 50);
}

TEST(MbhbApi, PriorsOnTheSphereAreNormalisedAndOthersAreCutOrRefused) {
  Priors priors = paper_priors();
  const std::array<double, 2> angles = {kPi / 6, kPi / 3};
  double log_density = 0;
  call(knell_prior_evaluate, &priors[kInclination], 2, angles.data(), 2, &log_density, 1);
  EXPECT_NEAR(log_density, std::log(1.0 / 16), 1e-14);

  priors[2] = {KNELL_PRIOR_NORMAL, -HUGE_VAL, HUGE_VAL, 0, 0.5};
  call(knell_mbhb_admit_priors, priors.data(), priors.size());
  EXPECT_EQ(priors[2].maximum, 1);
  priors[1].maximum = 2;
  EXPECT_TRUE(fails(attempt(knell_mbhb_admit_priors, priors.data(), priors.size()),
                    "mass_ratio runs from 0.1 to 2"));
  EXPECT_TRUE(fails(attempt(knell_mbhb_admit_priors, priors.data(), 10), "expected 11"));
}

TEST(MbhbApi, BadDataAreRefusedByName) {
  const auto refuses = [](const std::string& words, auto spoil) {
    Event event;
    spoil(event);
    return fails(event.try_likelihood(), words);
  };
  EXPECT_TRUE(refuses("did you mean 'taiji'", [](Event& e) { e.observatory.mission = "tayji"; }));
  EXPECT_TRUE(refuses("mission is null", [](Event& e) { e.observatory.mission = nullptr; }));
  EXPECT_TRUE(refuses("tdi_generation is 3", [](Event& e) { e.observatory.tdi_generation = 3; }));
  EXPECT_TRUE(refuses("_init", [](Event& e) { e.layout.size = 0; }));
  EXPECT_TRUE(refuses("first_bin is 0", [](Event& e) { e.layout.first_bin = 0; }));
  EXPECT_TRUE(refuses("duration is nan", [](Event& e) { e.layout.duration_s = NAN; }));
  EXPECT_TRUE(refuses("each of 2 channels", [](Event& e) { e.data.resize(6); }));
  EXPECT_TRUE(refuses("data[3] is nan", [](Event& e) { e.data[3] = NAN; }));
  EXPECT_TRUE(refuses("too large", [](Event& e) { e.data[3] = 1e300; }));
  EXPECT_TRUE(
      refuses("but the series only", [](Event& e) { e.layout.domain = KNELL_DOMAIN_TIME; }));
}

TEST(MbhbApi, BadPointsAreRefusedByName) {
  const Likelihood likelihood = Event().likelihood();
  std::array<Point, 2> points = {kSource, kSource};
  points[1][kDistance] = -1;
  std::array<double, 3> values = {};
  EXPECT_TRUE(fails(attempt(knell_mbhb_evaluate, likelihood.get(), points[0].data(), 22,
                            values.data(), 2, nullptr),
                    "row 2 of the points, luminosity_distance is -1"));
  EXPECT_TRUE(fails(attempt(knell_mbhb_evaluate, likelihood.get(), points[0].data(), 22,
                            values.data(), 1, nullptr),
                    "expected 1 x 11"));
  const double frequency_hz = 0;
  double peak_hz = 0;
  EXPECT_TRUE(fails(attempt(knell_mbhb_get_waveform, kSource.data(), kSource.size(), &frequency_hz,
                            1, values.data(), 3, &peak_hz),
                    "frequency_hz[0] is 0"));
}

}  // namespace
}  // namespace knell::testing
