#include "lib/detector/tdi_noise.hpp"

#include "tests/support/space_source.hpp"

namespace knell::detector {
namespace {

using testing::mission;

// The literal values are from a NumPy transcription of the formulas in docs/space-detectors.md.
TEST(TdiNoise, MatchesTheFormulasOfEachMission) {
  struct Case {
    const char* name;
    int generation;
    double frequency_hz, ae, t;
  };
  const std::vector<Case> cases = {
      {"taiji", 1, 0.0003, 2.71596192906e-42, 5.09143728625e-48},
      {"taiji", 2, 0.02, 2.72688931832e-40, 1.59790860358e-40},
      {"lisa", 1, 0.0003, 1.96083749504e-42, 8.59414610273e-48},
      {"lisa", 2, 0.02, 1.80919903477e-39, 7.16544350462e-40},
      {"lisa-sangria", 1, 0.0003, 1.21713954873e-42, 2.38725054191e-48},
      {"lisa-sangria", 2, 0.02, 5.13425821352e-40, 2.00415151040e-40},
      {"tianqin", 1, 0.0003, 4.75388871962e-46, 5.00573802122e-58},
      {"tianqin", 2, 0.02, 1.88643912886e-45, 3.26353182688e-48},
  };
  for (const Case& c : cases) {
    const TdiNoise noise = {mission(c.name), c.generation};
    EXPECT_NEAR(noise.psd_ae(c.frequency_hz) / c.ae, 1, 1e-10) << c.name;
    EXPECT_NEAR(noise.psd_t(c.frequency_hz) / c.t, 1, 1e-10) << c.name;
  }
  EXPECT_FALSE(find_mission("decigo"));
}

TEST(TdiNoise, AddsConfusionToAAndEAlone) {
  const auto taiji = [](double years) { return TdiNoise{mission("taiji"), 1, years}; };
  EXPECT_NEAR(taiji(0.5).psd_ae(1.5e-3) / 1.67895603740e-41, 1, 1e-10);
  EXPECT_NEAR(taiji(1).psd_ae(1.5e-3) / 1.59377185042e-41, 1, 1e-10);
  EXPECT_NEAR(taiji(2).psd_ae(1.5e-3) / 1.37342335397e-41, 1, 1e-10);
  EXPECT_NEAR(taiji(4).psd_ae(1.5e-3) / 8.68867001240e-42, 1, 1e-10);
  EXPECT_NEAR((TdiNoise{mission("lisa"), 2, 3}.psd_ae(1.5e-3)) / 5.27017789687e-43, 1, 1e-10);
  EXPECT_EQ(taiji(1).psd_t(1.5e-3), taiji(0).psd_t(1.5e-3));
  EXPECT_EQ(taiji(1).psd_ae(0.011), taiji(0).psd_ae(0.011));

  const auto confusion = [&](double years) {
    return taiji(years).psd_ae(2e-3) - taiji(0).psd_ae(2e-3);
  };
  EXPECT_NEAR(confusion(std::sqrt(8)) / std::sqrt(confusion(2) * confusion(4)), 1, 1e-10);
}

TEST(TdiNoise, RefusesWhatItHasNoModelFor) {
  EXPECT_EQ((TdiNoise{mission("taiji"), 3}.validate().error()), Error::kInvalidArgument);
  EXPECT_EQ((TdiNoise{mission("taiji"), 1, 5}.validate().error()), Error::kOutOfRange);
  EXPECT_EQ((TdiNoise{mission("lisa"), 1, -1}.validate().error()), Error::kOutOfRange);
  EXPECT_EQ((TdiNoise{mission("tianqin"), 1, 1}.validate().error()), Error::kOutOfRange);
}

TEST(TdiNoise, InterpolatesATableThroughTheNulls) {
  const TdiNoise model = {mission("taiji"), 2};
  const double null_hz = null_spacing_hz(model.mission.constellation, 2);
  // Rows 5% apart, of which one is on the first null, where a measured PSD has a floor.
  std::vector<double> frequency_hz;
  std::vector<double> psd;
  for (int row = -115; row <= 20; ++row) {
    frequency_hz.push_back(null_hz * math::pow(1.05, row));
    psd.push_back(row == 0 ? 1e-44 : model.psd_ae(frequency_hz.back()));
  }
  TdiNoise tabulated = model;
  tabulated.table = {frequency_hz, psd};
  std::vector<double> bins(5000);
  ASSERT_TRUE(tdi_psd(tabulated, 86400, 9, absl::MakeSpan(bins)).ok());
  for (size_t i = 0; i < bins.size(); ++i) {
    ASSERT_NEAR(bins[i] / model.psd_ae(static_cast<double>(9 + i) / 86400), 1, 0.004) << i;
  }
  EXPECT_EQ(tdi_psd(tabulated, 86400, 1, absl::MakeSpan(bins)).error(), Error::kOutOfRange);
  EXPECT_EQ(tdi_psd(tabulated, 86400, 999, absl::MakeSpan(bins)).error(), Error::kOutOfRange);
}

}  // namespace
}  // namespace knell::detector
