#include "lib/postmerger/priors.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "lib/math/random.hpp"
#include "lib/math/statistics.hpp"
#include "lib/postmerger/joint_prior.hpp"
#include "tests/support/simd_targets.hpp"
#include "tests/support/workspace.hpp"

namespace knell::postmerger {
namespace {

using enum Oscillator;

/// Predicts 3073.6, 2350.76 and 1988.24 Hz.
constexpr Binary kBinary = {1.25, 400};

Result<std::vector<Prior>> priors_of(const PriorSettings& settings,
                                     const std::vector<Oscillator>& oscillators) {
  std::vector<Prior> priors(kFieldCount * oscillators.size());
  KNELL_TRY(make_priors(settings, oscillators, absl::MakeSpan(priors)));
  return priors;
}

Prior frequency(const PriorSettings& settings, Oscillator oscillator) {
  return (*priors_of(settings, {oscillator}))[kFrequency];
}

void expect_same(const Prior& found, const Prior& expected) {
  EXPECT_EQ(found.kind, expected.kind);
  for (const auto member : {&Prior::minimum, &Prior::maximum, &Prior::mean, &Prior::sigma}) {
    EXPECT_DOUBLE_EQ(found.*member, expected.*member);
  }
}

TEST(Priors, ComeInFieldOrderForEachOscillator) {
  const std::vector<Prior> priors =
      *priors_of({kBinary, SpectralType::kII, Preset::kPaper}, {kHigh, kPeak});
  expect_same(priors[2], Prior::uniform(3373.6, 5000));
  expect_same(priors[5], Prior::uniform(-24, -19));
  expect_same(priors[6], Prior::uniform(-4, 0));
  expect_same(priors[7], Prior::normal(3073.6, 302.0 / 3));
  expect_same(priors[8], Prior::uniform(-6.4, 6.4));
  expect_same(priors[9], Prior::periodic(-math::kPi, math::kPi));
}

TEST(Priors, ThePapersSecondariesFollowTheType) {
  const Prior wide = Prior::uniform(1000, 5000);
  const Prior spiral = Prior::normal(2350.76, 461.0 / 3, 2350.76 - 461, 2350.76 + 461);
  const Prior two_minus_zero = Prior::normal(1988.24, 362.0 / 3, 1988.24 - 362, 1988.24 + 362);
  const auto expect_type = [](SpectralType type, const Prior& for_spiral, const Prior& for_2m0) {
    expect_same(frequency({kBinary, type, Preset::kPaper, 3}, kSpiral), for_spiral);
    expect_same(frequency({kBinary, type, Preset::kPaper, 3}, k2m0), for_2m0);
  };
  expect_type(SpectralType::kI, wide, two_minus_zero);
  expect_type(SpectralType::kIb, wide, two_minus_zero);
  expect_type(SpectralType::kII, spiral, two_minus_zero);
  expect_type(SpectralType::kIII, spiral, wide);
}

TEST(Priors, ByDefaultNoOtherOscillatorReachesThePredictedPeak) {
  for (const Binary binary : {kBinary, {1.655, 175}, {1.04, 175}, {1.04, 2980}}) {
    for (const SpectralType type : {SpectralType::kI, SpectralType::kII, SpectralType::kIII}) {
      const Prior peak = frequency({binary, type}, kPeak);
      EXPECT_NEAR(peak.maximum - peak.mean, 510, 1e-9);
      EXPECT_LT(frequency({binary, type}, kSpiral).maximum, peak.mean - 100);
      EXPECT_LT(frequency({binary, type}, k2m0).maximum, peak.mean - 100);
      if (peak.maximum >= 5000) continue;
      EXPECT_EQ(frequency({binary, type}, kHigh).minimum, peak.maximum);
    }
  }
}

/// The ratio of a wide inspiral's joint prior to its envelope, at draws from the envelope.
std::vector<double> joint_ratios(Subset present, double lowest_log10_amplitude_of_peak) {
  constexpr size_t kCount = 100'000;
  const std::vector oscillators = {Oscillator::k2m0, Oscillator::kPeak, Oscillator::kSpiral};
  std::vector<InspiralDraw> draws(100);
  for (size_t i = 0; i < draws.size(); ++i) {
    draws[i] = {1.186, 0.9, 250 + 7.0 * static_cast<double>(i), 0.01, 1};
  }
  testing::Workspace memory(InspiralPrior::workspace_size(draws.size()));
  const InspiralPrior inspiral =
      *InspiralPrior::create({.band = {2048, 16384, 63, 624}}, oscillators, draws, memory.arena());
  std::vector<Prior> priors;
  for (const Oscillator oscillator : oscillators) {
    std::ranges::copy(oscillator_priors(inspiral.envelope(oscillator)), std::back_inserter(priors));
  }
  priors[kFieldCount + kLog10Amplitude].minimum = lowest_log10_amplitude_of_peak;
  testing::Workspace more_memory(JointPrior::workspace_size(inspiral));
  const JointPrior joint =
      *JointPrior::create(inspiral, oscillators, priors, present, more_memory.arena());

  std::vector<Prior> room(priors.size());
  const Span<const Prior> own = copy_subset<Prior>(priors, present, absl::MakeSpan(room));
  std::vector<double> values(kCount * own.size());
  const Rows<double> points(values.data(), kCount, own.size());
  Random({1, 0}, Purpose::kTest).fill_normal(points.flat());
  from_normal(own, points, points);
  std::vector<double> ratios(kCount);
  SerialExecutor executor;
  joint.add_log_ratios(points, 1, absl::MakeSpan(ratios), executor);
  math::exp(ratios, absl::MakeSpan(ratios));
  return ratios;
}

TEST(JointPrior, IsNormalisedForAnySubsetThatHasThePeak) {
  for (const Subset present : {0b111, 0b011, 0b110, 0b010}) {
    for (const double lowest : {-24, -22}) {
      EXPECT_NEAR(math::mean(joint_ratios(present, lowest)), 1, 0.03) << present << " " << lowest;
    }
  }
  // Alone, spiral loses the part of its range that it shares with peak.
  EXPECT_LT(math::mean(joint_ratios(0b100, -24)), 0.9);
}

TEST(JointPrior, HasTheSameBitsOnAnyTarget) {
  testing::expect_same_on_all_fma_targets([] { return joint_ratios(0b011, -24); });
}

TEST(Priors, RefuseWhatCannotBeSampled) {
  EXPECT_EQ(priors_of({kBinary}, {}).error(), Error::kSizeMismatch);
  EXPECT_EQ(priors_of({kBinary}, {kPeak, kPeak}).error(), Error::kInvalidArgument);
  EXPECT_EQ(priors_of({{1.2, 0}}, {kPeak}).error(), Error::kInvalidArgument);
  EXPECT_EQ(priors_of({.binary = kBinary, .truncate_sigma = 0}, {kPeak}).error(),
            Error::kInvalidArgument);
  EXPECT_EQ(priors_of({{30, 400}}, {kPeak}).error(), Error::kOutOfRange);
  EXPECT_EQ(priors_of({{1.1, 100}}, {kPeak, kHigh}).error(), Error::kOutOfRange);
}

}  // namespace
}  // namespace knell::postmerger
