#include "lib/mbhb/likelihood.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "lib/mbhb/fast_likelihood.hpp"
#include "tests/support/mbhb_event.hpp"
#include "tests/support/simd_targets.hpp"

namespace knell::mbhb {
namespace {

using testing::kTable4;
using testing::MbhbEvent;
using testing::point_at;

TEST(MbhbLikelihood, IsHalfTheFallInTheResidualsSquaredSnr) {
  for (const testing::MbhbSetUp& set_up :
       {testing::MbhbSetUp{}, {"lisa", 2, 200}, {"tianqin", 1, 90}}) {
    const MbhbEvent event(kTable4, set_up);
    std::vector<double> points = testing::draws_from(testing::paper_priors(), 10, 1);
    points.insert(points.end(), kTable4.begin(), kTable4.end());
    const double data_norm = math::square(event.spectra().snr());
    EXPECT_NEAR(event.likelihood().log_noise_evidence() / data_norm, -0.5, 1e-12);
    testing::for_each_simd_target([&](bool) {
      const std::vector<double> values = event.log_likelihoods(points);
      for (size_t i = 0; i < values.size(); ++i) {
        testing::Spectra model = event.spectra();
        model.set_signal(event.observation().observatory, point_at(points, i));
        const double expected =
            (data_norm - math::square(event.spectra().snr_of_difference(model))) / 2;
        EXPECT_NEAR(values[i], expected, 1e-10 * (data_norm + std::abs(expected)));
      }
    });
  }
}

TEST(MbhbLikelihood, BitsDependOnNeitherTargetNorNeighboursNorWorkers) {
  const MbhbEvent event(kTable4, {});
  const std::vector<double> points = testing::draws_from(testing::paper_priors(), 37, 2);
  const std::vector<double> together = event.log_likelihoods(points);
  EXPECT_EQ(event.log_likelihoods(points, 3), together);
  for (size_t i = 0; i < together.size(); ++i)
    EXPECT_EQ(event.log_likelihoods(point_at(points, i))[0], together[i]);
  testing::expect_same_on_all_fma_targets([&] { return event.log_likelihoods(points); });
}

TEST(MbhbLikelihood, IsFiniteAtEveryCornerOfTheDomainAndRefusesTheRest) {
  const MbhbEvent event(kTable4, {.duration_s = 10800});
  Random random({3, 0}, Purpose::kTest);
  std::vector<double> points;
  for (int i = 0; i < 600; ++i) {
    for (size_t d = 0; d < kParameterCount; ++d) {
      points.push_back(
          std::array{kDomain[d].minimum, kDomain[d].maximum, kTable4[d]}[random.below(3)]);
    }
  }
  for (const double value : event.log_likelihoods(points)) ASSERT_TRUE(std::isfinite(value));

  SerialExecutor executor;
  for (const double mass_ratio : {1.01, 0.0, std::nan("")}) {
    Point point = kTable4;
    point[kMassRatio] = mass_ratio;
    double value = 0;
    EXPECT_EQ(event.likelihood()
                  .evaluate({point.data(), 1, point.size()}, {&value, 1}, executor, {})
                  .error(),
              Error::kOutOfRange);
  }
}

// The data come from an inverse FFT and a window in time; the template from a convolution.
TEST(MbhbLikelihood, TemplateSeesWhatAWindowedSliceSaw) {
  for (const double chirp_mass : {1e5, 1e6}) {
    for (const double duration_s : {10800.0, testing::kDayS}) {
      Point source = kTable4;
      source[kChirpMass] = chirp_mass;
      const MbhbEvent event(source,
                            {.duration_s = duration_s, .noise_seed = 0, .is_windowed = true});
      const double residual_norm =
          -2 * (event.likelihood().log_noise_evidence() + event.log_likelihoods(source)[0]);
      EXPECT_GT(event.spectra().snr(), 200);
      EXPECT_NEAR(residual_norm, 0, math::square(0.1));
    }
  }
}

/// Points that scatter about the source by `size` in each parameter's natural unit.
std::vector<double> scatter(const Point& source, double size, std::uint64_t seed) {
  std::vector<Prior> priors;
  priors.reserve(kParameterCount);
  const Point units = {0.02 * source[kChirpMass], 0.1, 0.1, 0.1, 300, 1,
                       source[kDistance],         1,   1,   1,   1};
  for (size_t d = 0; d < kParameterCount; ++d)
    priors.push_back(Prior::normal(source[d], size * units[d]));
  return testing::draws_from(priors, 64, seed);
}

TEST(FastLikelihood, AgreesAtFreshPointsAndAddsNodesWhereItMust) {
  for (const char* name : {"taiji", "tianqin"}) {
    const MbhbEvent event(kTable4, {name});
    size_t nodes_before = 0;
    for (const double size : {1e-3, 0.1}) {
      testing::Workspace workspace(FastLikelihood::workspace_size(event.likelihood()));
      const std::vector<double> anchors = scatter(kTable4, size, 1);
      const auto fast = FastLikelihood::create(
          event.likelihood(), {anchors.data(), 64, kParameterCount}, workspace.arena());
      ASSERT_TRUE(fast.ok());
      EXPECT_LT(fast->error(), FastLikelihood::kTolerance);
      EXPECT_GT(fast->node_count(), nodes_before);
      EXPECT_LT(fast->node_count(), event.likelihood().bins().size() / (size < 0.01 ? 10 : 2));
      nodes_before = fast->node_count();

      const std::vector<double> fresh = scatter(kTable4, 0.7 * size, 2);
      const std::vector<double> expected = event.log_likelihoods(fresh);
      std::vector<double> values(expected.size());
      SerialExecutor executor;
      ASSERT_TRUE(
          fast->evaluate({fresh.data(), 64, kParameterCount}, absl::MakeSpan(values), executor)
              .ok());
      for (size_t i = 0; i < values.size(); ++i) EXPECT_NEAR(values[i], expected[i], 0.05);
    }
  }
}

TEST(FastLikelihood, NoticesAnchorsThatItDoesNotReach) {
  const MbhbEvent event(kTable4, {});
  testing::Workspace workspace(FastLikelihood::workspace_size(event.likelihood()));
  auto fast = FastLikelihood::create(event.likelihood(), {kTable4.data(), 1, kParameterCount},
                                     workspace.arena());
  const std::vector<double> far = scatter(kTable4, 0.2, 3);
  const Rows<const double> anchors(far.data(), 64, kParameterCount);
  const std::vector<double> expected = event.log_likelihoods(far);
  const auto largest_error = [&] {
    std::vector<double> values(expected.size());
    SerialExecutor executor;
    EXPECT_TRUE(fast->evaluate(anchors, absl::MakeSpan(values), executor).ok());
    double largest = 0;
    for (size_t i = 0; i < values.size(); ++i)
      largest = std::max(largest, std::abs(values[i] - expected[i]));
    return largest;
  };
  EXPECT_GT(largest_error(), 1);
  fast->refine(anchors, 1);
  EXPECT_LT(largest_error(), FastLikelihood::kTolerance);
}

}  // namespace
}  // namespace knell::mbhb
