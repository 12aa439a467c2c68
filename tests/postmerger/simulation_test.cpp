#include "lib/postmerger/simulation.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "lib/math/elementary.hpp"
#include "tests/support/workspace.hpp"

namespace knell::postmerger {
namespace {

/// Loudest at t = 0.
Complex burst(double t) {
  return std::polar(std::exp(-math::square(t / 0.004)), math::kTwoPi * 2000 * t);
}

/// Unevenly sampled, with a sample at t = 0.
struct Samples {
  Samples(int first, int end) {
    for (int i = first; i < end; ++i) {
      time_s.push_back(1e-5 * (i + 0.3 * std::sin(i)));
      strain.push_back(burst(time_s.back()));
    }
  }
  [[nodiscard]] Simulation view() const { return {time_s, strain}; }

  std::vector<double> time_s;
  std::vector<Complex> strain;
};

TEST(Simulation, TheMergerMayBeAnywhere) {
  for (const int before : {0, 3, 1000, 50000}) {
    EXPECT_EQ(*merger_index(Samples(-before, 500).view()), before);
  }
}

TEST(Simulation, SlowSwingsAtTheEndsAreNoMerger) {
  Samples samples(-2000, 2000);
  for (size_t i = 0; i < samples.strain.size(); ++i) {
    const double t = samples.time_s[i];
    samples.strain[i] += std::polar(30 * std::exp((std::abs(t) - 0.02) / 0.001), 1000 * t);
  }
  EXPECT_EQ(*merger_index(samples.view()), 2000);
}

TEST(Simulation, NoMergerIsFoundInOnePolarisationOrInTheWrongUnits) {
  Samples linear(-500, 500), milliseconds(-500, 500);
  for (Complex& h : linear.strain) h.imag(0);
  for (double& t : milliseconds.time_s) t *= 1000;
  EXPECT_EQ(merger_index(linear.view()).error(), Error::kOutOfRange);
  EXPECT_EQ(merger_index(milliseconds.view()).error(), Error::kOutOfRange);
}

TEST(Simulation, IsResampledFromTheMergerAndPaddedWithZeros) {
  const Samples samples(-300, 500);
  testing::Workspace workspace(resampling_scratch_size(samples.view()));
  std::vector<Complex> h(128, 1.0);
  ASSERT_TRUE(
      resample_from_merger(samples.view(), 16384, workspace.arena(), absl::MakeSpan(h)).ok());
  for (int n = 0; n < 128; ++n) {
    const double t = n / 16384.0;
    ASSERT_LT(std::abs(h[n] - (t <= samples.time_s.back() ? burst(t) : 0)), 1e-5) << n;
  }
  EXPECT_EQ(resample_from_merger(samples.view(), 4096, workspace.arena(), {}).error(),
            Error::kOutOfRange);
}

}  // namespace
}  // namespace knell::postmerger
