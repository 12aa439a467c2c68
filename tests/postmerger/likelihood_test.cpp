#include "lib/postmerger/likelihood.hpp"

#include <gtest/gtest.h>

#include "tests/support/postmerger_event.hpp"
#include "tests/support/simd_targets.hpp"

namespace knell::postmerger {
namespace {

using testing::PostmergerEvent;

const std::vector<double> kSource = {-20.1, -2.2, 2630, -0.8, -2.6, -20.0, -3.1, 1980, 2.0, 1.0};

std::vector<double> prior_points(size_t count, size_t oscillators) {
  const std::vector<Prior> priors =
      testing::oscillator_priors(std::vector<Prior>(oscillators, Prior::uniform(1000, 5000)));
  std::vector<double> points(count * priors.size());
  Random({oscillators, 0}, Purpose::kTest).fill_normal(absl::MakeSpan(points));
  const Rows<double> rows(points.data(), count, priors.size());
  from_normal(priors, rows, rows);
  return points;
}

std::vector<double> run(const PostmergerEvent& event, Span<const double> points, size_t width,
                        decltype(&Likelihood::evaluate) function = &Likelihood::evaluate,
                        size_t workers = 1) {
  std::vector<double> values(points.size() / width);
  testing::ShuffledExecutor executor(workers);
  testing::Workspace scratch(event.likelihood().scratch_size(workers));
  EXPECT_TRUE((event.likelihood().*function)({points.data(), values.size(), width},
                                             absl::MakeSpan(values), executor, scratch.arena())
                  .ok());
  return values;
}

// Powers of two of both parities, the factors 3 and 5, a length below the smallest transform, and
// lengths that regrid.
TEST(PostmergerLikelihood, MatchesItsDefinitionAtAnySegmentLength) {
  for (const size_t length : {64, 256, 512, 2048, 768, 1280, 3840, 300, 1001, 1500}) {
    SCOPED_TRACE(length);
    const PostmergerEvent event(length, kSource, 1);
    const size_t oscillators = 1 + length % 7 % kMaxOscillators;
    const size_t width = oscillators * kFieldCount;
    const std::vector<double> points = prior_points(19, oscillators);
    std::vector<double> expected;
    for (size_t i = 0; i < points.size(); i += width) {
      expected.push_back(event.log_likelihood_ratio({&points[i], width}));
    }
    const double at_source = event.log_likelihood_ratio(kSource);
    testing::for_each_simd_target([&](bool) {
      EXPECT_NEAR(run(event, kSource, kSource.size())[0], at_source, 1e-3);
      const std::vector<double> values = run(event, points, width);
      for (size_t i = 0; i < values.size(); ++i) {
        EXPECT_NEAR(values[i], expected[i], 1e-3 + 3e-6 * std::abs(expected[i]));
      }
    });
  }
}

TEST(PostmergerLikelihood, MatchesItsDefinitionAtAnyMergerTime) {
  for (const size_t length : {512, 2048, 1280, 1500, 300}) {
    SCOPED_TRACE(length);
    std::vector<double> point = kSource;
    point.push_back(-0.00123);
    const PostmergerEvent event(length, point, 1);
    const double reach_s = event.band().duration_s() / 4;
    std::vector<double> points;
    std::vector<double> expected;
    for (const double time_s : {-0.00123, -0.00121, 0.0, 1e-5, 0.0031, -reach_s, reach_s}) {
      point.back() = time_s;
      points.insert(points.end(), point.begin(), point.end());
      expected.push_back(event.log_likelihood_ratio(point));
    }
    testing::for_each_simd_target([&](bool) {
      const std::vector<double> values = run(event, points, point.size());
      for (size_t i = 0; i < values.size(); ++i) EXPECT_NEAR(values[i], expected[i], 1e-3) << i;
    });
  }
}

TEST(PostmergerWaveform, StartsAtItsMergerTime) {
  const auto delayed_by = [](double samples) {
    std::vector<double> point = kSource;
    point.push_back(samples / PostmergerEvent::kRateHz);
    std::vector<Complex> strain(1024);
    EXPECT_TRUE(waveform(point, PostmergerEvent::kRateHz, absl::MakeSpan(strain)).ok());
    return strain;
  };
  const std::vector<Complex> plain = delayed_by(0);
  const std::vector<Complex> late = delayed_by(70);
  for (size_t n = 0; n < late.size(); ++n) {
    EXPECT_LT(std::abs(late[n] - (n < 70 ? 0 : plain[n - 70])), 1e-32);
  }
  // Between samples, it has the likelihood's spectrum: the plain one, turned.
  const std::vector<Complex> between = delayed_by(70.4);
  for (const double f : {1500.0, 2000.0, 2630.0}) {
    const Complex expected =
        PostmergerEvent::transform(plain, f) * math::phasor(-f * 70.4 / PostmergerEvent::kRateHz);
    EXPECT_LT(std::abs(PostmergerEvent::transform(between, f) / expected - 1.0), 0.01) << f;
  }
}

TEST(PostmergerLikelihood, NoiseEvidenceIsMinusTheRatioOfAPerfectFit) {
  const PostmergerEvent event(512, kSource, 0);
  EXPECT_NEAR(event.likelihood().log_noise_evidence(), -event.log_likelihood_ratio(kSource), 1e-8);
}

TEST(PostmergerLikelihood, BitsDependOnNeitherTargetNorNeighboursNorWorkers) {
  const PostmergerEvent event(3840, kSource, 1);
  const std::vector<double> points = prior_points(150, 4);
  for (const auto function : {&Likelihood::evaluate, &Likelihood::spectral_peaks}) {
    const std::vector<double> together = run(event, points, 20, function);
    EXPECT_EQ(run(event, points, 20, function, 3), together);
    for (size_t i = 0; i < together.size(); i += 7) {
      EXPECT_EQ(run(event, {&points[20 * i], 20}, 20, function)[0], together[i]);
    }
    testing::expect_same_on_all_fma_targets([&] { return run(event, points, 20, function); });
  }
}

/// The highest power on a grid of 1 Hz, refined on one of 0.01 Hz.
double brute_force_peak_hz(const detector::Band& band, const std::vector<Complex>& strain) {
  const double lowest = band.frequency_hz(0);
  const double highest = band.frequency_hz(band.bin_count() - 1);
  const auto power = [&](double f) { return std::norm(PostmergerEvent::transform(strain, f)); };
  const auto search = [&](double from, double step, int count) {
    std::pair<double, double> best = {0, 0};
    for (int i = 0; i <= count; ++i) {
      const double f = std::clamp(from + i * step, lowest, highest);
      best = std::max(best, {power(f), f});
    }
    return best.second;
  };
  return search(search(lowest, 1, static_cast<int>(highest - lowest) + 1) - 1, 0.01, 200);
}

TEST(SpectralPeak, MatchesBruteForce) {
  for (const size_t length : {2048, 700}) {
    const PostmergerEvent event(length, kSource, 0);
    std::vector<double> points = prior_points(40, 2);
    points.insert(points.end(), kSource.begin(), kSource.end());
    // Beyond the band's upper edge, and two nearly equal peaks of which the higher is off the bins.
    points.insert(points.end(), {-21, -3, 5200, 0, 0, -24, -3, 2000, 0, 0});
    points.insert(points.end(), {-21, 0, 2000, 0, 0, -20.99, 0, 3004, 0, 0});
    const std::vector<double> peaks = run(event, points, 10, &Likelihood::spectral_peaks);
    for (size_t i = 0; i < peaks.size(); ++i) {
      const std::vector<Complex> strain = event.strain({&points[10 * i], 10});
      EXPECT_NEAR(peaks[i], brute_force_peak_hz(event.band(), strain), 0.1) << i;
    }
  }
}

TEST(PostmergerLikelihood, ExtremeParametersGiveANumberOrMinusInfinity) {
  const PostmergerEvent event(256, kSource, 1);
  const std::vector<double> points = {5,   -2,  2000, 0, 0, -400, -2,  2000,  0,    0,
                                      -21, -30, 2000, 0, 0, -21,  400, -1e12, 1e12, 1e12};
  const std::vector<double> values = run(event, points, 5);
  EXPECT_EQ(values[0], -math::kInfinity);
  EXPECT_EQ(values[1], 0);
  EXPECT_NEAR(values[2], event.log_likelihood_ratio({&points[10], 5}), 1e-4);
  EXPECT_TRUE(std::isfinite(values[3]));
}

TEST(PostmergerLikelihood, RefusesBadArguments) {
  const PostmergerEvent event(256, kSource, 1);
  const Likelihood& likelihood = event.likelihood();
  SerialExecutor executor;
  testing::Workspace scratch(likelihood.scratch_size(1));
  std::vector<double> point = kSource;
  double value = 0;
  const auto error = [&](size_t width, const Arena& arena) {
    return likelihood.evaluate({point.data(), 1, width}, {&value, 1}, executor, arena).error();
  };
  EXPECT_EQ(error(7, scratch.arena()), Error::kSizeMismatch);
  EXPECT_EQ(error(10, Arena()), Error::kWorkspaceTooSmall);
  point[3] = NAN;
  EXPECT_EQ(error(10, scratch.arena()), Error::kInvalidArgument);

  KissFourier fourier;
  testing::Workspace block(Likelihood::workspace_size(event.band()));
  std::vector<detector::Observation> blind = {event.observations()[0]};
  blind[0].response = {};
  EXPECT_EQ(Likelihood::create(event.band(), blind, fourier, block.arena()).error(),
            Error::kInvalidArgument);
}

TEST(PostmergerWaveform, MatchesItsDefinition) {
  const std::vector<Complex> expected = PostmergerEvent(300, kSource, 0).strain(kSource);
  std::vector<Complex> strain(expected.size());
  ASSERT_TRUE(waveform(kSource, PostmergerEvent::kRateHz, absl::MakeSpan(strain)).ok());
  for (size_t n = 0; n < strain.size(); ++n) EXPECT_LT(std::abs(strain[n] - expected[n]), 1e-32);
}

}  // namespace
}  // namespace knell::postmerger
