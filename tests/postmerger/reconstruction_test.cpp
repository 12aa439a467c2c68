#include "lib/postmerger/reconstruction.hpp"

#include <gtest/gtest.h>

#include "lib/math/elementary.hpp"
#include "lib/postmerger/waveform.hpp"
#include "tests/support/reconstructed.hpp"

namespace knell::postmerger {
namespace {

using testing::Reconstructed;

constexpr detector::Band kBand = {128, 8192, 8, 60};
constexpr double kUnit = 1e-21;

/// One shape, with amplitudes evenly spaced from 1 to 2 units in a scrambled or rising order.
std::vector<double> draws_of(size_t count, size_t stride) {
  std::vector<double> draws;
  for (size_t d = 0; d < count; ++d) {
    const double fraction =
        static_cast<double>(d * stride % count) / static_cast<double>(count - 1);
    draws.insert(draws.end(), {std::log10(kUnit * (1 + fraction)), -2.5, 2000, 0, 0.5});
  }
  return draws;
}

Rows<const double> rows_of(const std::vector<double>& draws) {
  return {draws.data(), draws.size() / kFieldCount, kFieldCount};
}

void expect_quantiles(const Reconstructed& found, double tolerance) {
  ASSERT_TRUE(found.status.ok());
  const Complex step = std::exp(Complex(-std::pow(10, 2.5), math::kTwoPi * 2000) / 8192.0);
  // The transform of a geometric series.
  const auto transform = [&](double f) {
    const Complex ratio = step * std::polar(1.0, -math::kTwoPi * f / 8192);
    return std::abs((1.0 - std::pow(ratio, 64)) / (1.0 - ratio)) / 8192;
  };
  for (size_t row = 0; row < kReconstructionLevels.size(); ++row) {
    const double level = kReconstructionLevels[row];
    const auto quantile = [&](double shape) { return shape * (shape > 0 ? 1 + level : 2 - level); };
    for (int n = 0; n < 64; ++n) {
      const Complex shape = std::polar(1.0, 0.5) * std::pow(step, n);
      const Complex expected(quantile(shape.real()), quantile(shape.imag()));
      ASSERT_LT(std::abs(found.rows.strain[row][n] / kUnit - expected), tolerance);
    }
    for (size_t i = 0; i < kBand.bin_count(); ++i) {
      const double f = kBand.frequency_hz(i);
      const double expected = kUnit * quantile(std::hypot(transform(f), transform(-f)) / 2);
      ASSERT_NEAR(found.rows.amplitude_per_hz[row][i] / expected, 1, tolerance);
    }
  }
}

TEST(Reconstruction, GivesPointwiseQuantiles) {
  for (const size_t count : {2, 38, 101}) {
    expect_quantiles(Reconstructed(kBand, rows_of(draws_of(count, 7)), 1), 1e-6);
  }
}

TEST(Reconstruction, ThinsEvenlyAndAlikeOnAnyWorkers) {
  const std::vector<double> draws = draws_of(4321, 1);
  const Reconstructed one(kBand, rows_of(draws), 1), seven(kBand, rows_of(draws), 7);
  expect_quantiles(one, 3e-3);
  EXPECT_EQ(one.strain, seven.strain);
  EXPECT_EQ(one.amplitude, seven.amplitude);
}

TEST(Reconstruction, RefusesMissingOrInvalidDraws) {
  EXPECT_EQ(Reconstructed(kBand, rows_of({}), 1).status.error(), Error::kSizeMismatch);
  EXPECT_EQ(Reconstructed(kBand, rows_of({-21, -2, NAN, 0, 0}), 1).status.error(),
            Error::kInvalidArgument);
}

}  // namespace
}  // namespace knell::postmerger
