#include "lib/postmerger/priors.hpp"

#include <gtest/gtest.h>

#include <vector>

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
