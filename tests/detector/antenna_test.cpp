#include "lib/detector/antenna.hpp"

#include <gtest/gtest.h>

#include "lib/data/noise_curves.hpp"

namespace knell::detector {
namespace {

TEST(GpsTime, KeepsNanoseconds) {
  const GpsTime time = GpsTime::from_seconds(1187008882.25);
  EXPECT_EQ(time.epoch_s, 1187008882);
  EXPECT_NEAR((time + 1e-9) - time, 1e-9, 1e-16);
  EXPECT_EQ(GpsTime::from_seconds(-0.25).seconds(), -0.25);
}

// From lal.GreenwichMeanSiderealTime, which rounds to about 2e-9. Three straddle a leap second.
TEST(SiderealTime, MatchesLal) {
  for (const auto& [gps, expected] : {std::pair{0.0, 1.828093398677},
                                      {630763213, 4.894961212823},
                                      {1126259462.4, 2.456533053627},
                                      {1167264016, 1.759881327155},
                                      {1167264017, 1.759954247922},
                                      {1167264018, 1.759954247922},
                                      {1187008882, 2.728877270648},
                                      {2e9, 5.129723007738}}) {
    EXPECT_NEAR(sidereal_time_rad(GpsTime::from_seconds(gps)), expected, 4e-9) << gps;
  }
}

constexpr Source kSource = {1.2, 0.7, 2.1, {1400000000, 0.25}};

void expect_response(std::string_view name, Response expected, double tolerance) {
  SCOPED_TRACE(name);
  const Response found = response(*find_site(name), kSource, kSource.geocent_time);
  EXPECT_NEAR(found.f_plus, expected.f_plus, tolerance);
  EXPECT_NEAR(found.f_cross, expected.f_cross, tolerance);
  EXPECT_NEAR(found.arrival_s, expected.arrival_s, 1e-10);
}

// Interferometer.antenna_response and time_delay_from_geocenter of bilby 2.8.3.
TEST(Response, MatchesBilby) {
  expect_response("H1", {0.521363330273, -0.546654475069, -1.566566056755e-02}, 1e-8);
  expect_response("L1", {-0.444753678355, 0.782492170401, -1.902532452445e-02}, 1e-8);
  expect_response("V1", {-0.377964278834, -0.583497472649, -1.327129387033e-02}, 1e-8);
  expect_response("K1", {-0.203685008962, 0.027743200795, 4.400473443791e-03}, 1e-8);
  expect_response("ET1", {-0.058766189625, -0.589542175345, -1.327129387033e-02}, 1e-8);
  expect_response("ET2", {-0.448730469768, 0.304901347825, -1.327245901097e-02}, 1e-8);
  expect_response("ET3", {0.508711907102, 0.286534018444, -1.329439561208e-02}, 1e-8);
  expect_response("CE", {0.521417043039, -0.546607747946, -1.566566056755e-02}, 1e-8);
  expect_response("NEMO", {-0.781270373802, 0.273615361934, 2.096881390719e-02}, 1e-8);
}

// ComputeDetAMResponse and TimeDelayFromEarthCenter; LAL keeps its tensors in single precision.
TEST(Response, MatchesLal) {
  expect_response("H1", {0.521363337, -0.546654478, -1.566566057e-02}, 2e-7);
  expect_response("L1", {-0.444753693, 0.782492175, -1.902532452e-02}, 2e-7);
  expect_response("V1", {-0.377964296, -0.583497480, -1.327129387e-02}, 2e-7);
  expect_response("K1", {-0.203685098, 0.027743201, 4.400473443e-03}, 2e-7);
}

TEST(Response, ArrivalCountsFromTheSegmentsStart) {
  const Site& site = sites().front();
  const double delay_s = response(site, kSource, kSource.geocent_time).arrival_s;
  EXPECT_NEAR(response(site, kSource, {1399999999, 0.5}).arrival_s, 0.75 + delay_s, 1e-15);
}

TEST(Site, EachHasABuiltInCurve) {
  for (const Site& site : sites()) EXPECT_NE(data::find_noise_curve(site.default_noise), nullptr);
  EXPECT_EQ(find_site("H2"), nullptr);
}

}  // namespace
}  // namespace knell::detector
