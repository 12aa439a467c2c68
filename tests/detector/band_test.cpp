#include "lib/detector/band.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace knell::detector {
namespace {

std::pair<size_t, size_t> bins(const Result<Band>& band) {
  EXPECT_TRUE(band.ok());
  return band.ok() ? std::pair(band->first_bin, band->end_bin) : std::pair<size_t, size_t>();
}

TEST(Band, HoldsBothLimitsButNeitherZeroNorNyquist) {
  using Bins = std::pair<size_t, size_t>;
  EXPECT_EQ(bins(make_band(0.125, 16384, 500, 4990)), Bins(63, 624));
  EXPECT_EQ(bins(make_band(0.125, 16384, 504, 4984)), Bins(63, 624));
  EXPECT_EQ(bins(make_band(0.125, 16384, 0, 8192)), Bins(1, 1024));
  EXPECT_EQ(bins(make_band(0.07, 10000, 100, 3000)), Bins(7, 211));  // 100 * 0.07 > 7 in doubles.
}

TEST(Band, RefusesWhatCannotBeAnalysed) {
  EXPECT_EQ(make_band(0.125, 4096, 500, 4990).error(), Error::kOutOfRange);
  EXPECT_EQ(make_band(1e9, 16384, 500, 4990).error(), Error::kOutOfRange);
  for (const Result<Band>& band :
       {make_band(0.1, 16384, 500, 4990), make_band(0.125, 16392, 500, 4990),
        make_band(-1, -16384, 500, 4990), make_band(NAN, 16384, 500, 4990),
        make_band(0.125, 16384, 4990, 500), make_band(0.125, 16384, 497, 503),
        make_band(0.125, 16384, -1, 500), make_band(0.125, 16384, 500, NAN)}) {
    EXPECT_EQ(band.error(), Error::kInvalidArgument);
  }
}

}  // namespace
}  // namespace knell::detector
