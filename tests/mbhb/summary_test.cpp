// The flow's front end, and the draw of the linear parameters behind it.

#include <gtest/gtest.h>

#include "lib/mbhb/frames.hpp"
#include "lib/mbhb/linear_draw.hpp"
#include "lib/mbhb/summarise.hpp"
#include "tests/support/mbhb_event.hpp"

namespace knell::mbhb {
namespace {

using Targets = std::array<double, Summary::kTargetCount>;

/// A source in the detector's frame, and the summary of its data from some start.
class Seen {
 public:
  Seen(const Point& seen, const testing::MbhbSetUp& set_up)
      : observatory_(testing::observatory_at("taiji", set_up.day, 1)),
        source_(to_barycentre_frame(observatory_, seen)),
        event_(undo_doppler(seen), set_up) {}

  [[nodiscard]] Summary summary(const Point& start, Random* dither = nullptr) const {
    const Span<const Bin> bins = event_.likelihood().bins();
    testing::Workspace workspace(
        Arena::measure([&](Arena& arena) { return ChirpFit(arena, bins.size()); }));
    ChirpFit fit(workspace.arena(), bins.size());
    EXPECT_TRUE(fit.run(observatory_.constellation.arm_s, bins, start, 70000, dither).ok());
    return *summarise(fit);
  }

 private:
  Point undo_doppler(const Point& seen) {
    source_[kChirpMass] *= doppler_factor(observatory_, source_, seen[kCoalescenceTime]);
    return source_;
  }

  Observatory observatory_;
  Point source_;
  testing::MbhbEvent event_;
};

Targets targets_of(const Summary& summary, const Point& seen) {
  Targets targets{};
  summary.to_targets(seen, kPaperPriors, absl::MakeSpan(targets));
  return targets;
}

Point prior_source(std::uint64_t seed) {
  return testing::point_at(testing::draws_from(testing::paper_priors(), 1, seed), 0);
}

TEST(Summary, TargetsAreOfOrderOneAndLeadBackToTheSource) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Point seen = prior_source(seed);
    const Summary summary = Seen(seen, {.noise_seed = seed}).summary(seen);
    const Targets targets = targets_of(summary, seen);
    for (const double target : targets) EXPECT_LT(std::abs(target), 8) << seed;
    const Point back = summary.from_targets(targets, kPaperPriors);
    EXPECT_NEAR(back[kChirpMass] / seen[kChirpMass], 1, 1e-10);
    for (const Parameter d : {kMassRatio, kChi1, kChi2, kCoalescenceTime})
      EXPECT_NEAR(back[d], seen[d], 1e-7);
    EXPECT_NEAR(back[kLatitude], std::abs(seen[kLatitude]), 1e-6);
    EXPECT_NEAR(math::nearest_turn(back[kLongitude], seen[kLongitude]), seen[kLongitude], 1e-6);
  }
}

// Training starts the fit near the truth. If the summary kept a trace of that, the network would
// learn to read the truth from it.
TEST(Summary, DoesNotDependOnWhereItsFitStarts) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Point seen = prior_source(seed);
    const Seen event(seen, {.noise_seed = seed});
    Random random({seed}, Purpose::kTest);
    const Targets plain = targets_of(event.summary(seen), seen);
    const Targets dithered = targets_of(event.summary(seen, &random), seen);
    for (size_t k = 0; k < plain.size(); ++k) EXPECT_NEAR(dithered[k], plain[k], 0.05) << seed;
  }
}

// Only the detector's motion differs, which at this SNR of 700 is worth half a standard deviation.
TEST(Summary, IsTheSameForEachSymmetryOfTheTriangleAndOnAnyDay) {
  const Point seen = {6e5, 0.5, 0.3, -0.2, 100, 1, 8e4, 1.1, 0.5, 0.4, 0.7};
  const Summary expected = Seen(seen, {.day = 1, .noise_seed = 0}).summary(seen);
  for (int image = 1; image < 6; ++image) {
    Point other = seen;
    if (image >= 3) {
      other[kLongitude] = -seen[kLongitude];
      other[kPolarisation] = math::kPi - seen[kPolarisation];
      other[kInclination] = math::kPi - seen[kInclination];
    }
    other[kLongitude] += image * math::kTwoPi / 3;
    const Summary summary = Seen(other, {.day = 67.0 * image, .noise_seed = 0}).summary(other);
    EXPECT_NE(summary.fold.is_mirrored * 3 + summary.fold.thirds,
              expected.fold.is_mirrored * 3 + expected.fold.thirds);
    for (size_t k = 0; k < Summary::kFeatureCount; ++k) {
      EXPECT_NEAR(summary.features[k], expected.features[k], 0.3) << k;
    }
    for (size_t k = 0; k < Summary::kTargetCount; ++k) {
      EXPECT_NEAR(targets_of(summary, other)[k], targets_of(expected, seen)[k], k < 5 ? 0.5 : 0.01)
          << k;
    }
  }
}

TEST(FaceOnSkies, OneIsAtAFaceOnSource) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Point seen = prior_source(seed);
    seen[kInclination] = seed % 2 == 0 ? 0 : math::kPi;
    seen[kLatitude] = 0.1 * static_cast<double>(seed) - 0.55;
    const Summary summary = Seen(seen, {.noise_seed = 0}).summary(seen);
    const Targets targets = targets_of(summary, seen);
    const Complex sky = summary.face_on.unflatten({targets[5], targets[6]});
    double nearest = 1;
    for (const auto& cusp : summary.face_on.cusps)
      nearest = std::min(nearest, std::abs(sky - cusp.centre));
    EXPECT_LT(nearest, 3e-3) << seed;
  }
}

/// The mean of the likelihood over the phases of both amplitudes.
double mean_likelihood(const Overlaps& overlaps, const Point& point) {
  constexpr int kAngles = 40;
  const Amplitudes z = amplitudes_of(point);
  double sum = 0;
  for (int i = 0; i < kAngles; ++i) {
    const Complex plus = std::polar(std::abs(z[0]), i * math::kTwoPi / kAngles);
    for (int j = 0; j < kAngles; ++j) {
      sum += std::exp(
          overlaps.log_likelihood({plus, std::polar(std::abs(z[1]), j * math::kTwoPi / kAngles)}));
    }
  }
  return sum / (kAngles * kAngles);
}

// The expectation is a sum over a grid. The quieter amplitude is consistent with zero, where its
// prior diverges.
TEST(LinearDraw, FollowsThePosteriorNearFaceOn) {
  const Amplitudes z = amplitudes_of(Point{0, 0, 0, 0, 0, 0.3, 4e4, 0.9, 0, 0, 1});
  Overlaps overlaps = {{}, {2e11, 1.5e11}, {5e10, 6e10}};
  overlaps.data = {overlaps.norm[0] * z[0] + std::conj(overlaps.cross) * z[1],
                   overlaps.cross * z[0] + overlaps.norm[1] * z[1]};
  const auto moments = [](const Point& point) {
    return std::array{1.0, point[kDistance] / 4e4, std::cos(point[kInclination]),
                      point[kInclination] < math::kPi / 6 ? 1.0 : 0.0};
  };
  std::array<double, 4> expected{}, found{};
  for (int i = 0; i < 40 * 60; ++i) {
    const auto [column, row] = std::div(i, 60);
    Point point{};
    point[kDistance] = 6e3 + 9.4e4 * (column + 0.5) / 40;
    point[kInclination] = math::kPi * (row + 0.5) / 60;
    const double weight = std::sin(point[kInclination]) * mean_likelihood(overlaps, point);
    for (size_t k = 0; k < expected.size(); ++k) expected[k] += weight * moments(point)[k];
  }
  const AmplitudePrior prior(kPaperPriors, 10);
  Random random({1}, Purpose::kTest);
  for (int i = 0; i < 10000; ++i) {
    Point point{};
    ASSERT_TRUE(draw_linear_parameters(overlaps, prior, random, point));
    for (size_t k = 0; k < found.size(); ++k) found[k] += moments(point)[k];
  }
  for (size_t k = 1; k < found.size(); ++k)
    EXPECT_NEAR(found[k] / found[0], expected[k] / expected[0], 0.02) << k;
}

}  // namespace
}  // namespace knell::mbhb
