// The physics against reference data that bilby, SciPy and published simulations made.

#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <map>

#include "capi/io/strain_file.hpp"
#include "capi/io/text_cells.hpp"
#include "capi/io/text_table.hpp"
#include "capi/io/waveform_file.hpp"
#include "lib/data/noise_curves.hpp"
#include "lib/detector/antenna.hpp"
#include "lib/detector/network.hpp"
#include "lib/detector/noise.hpp"
#include "lib/postmerger/priors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reconstructed.hpp"

namespace knell::postmerger {
namespace {

using Record = std::map<std::string, std::string>;

constexpr double kRateHz = 16384;
constexpr detector::Band kBand = {2048, kRateHz, 63, 624};
constexpr detector::Source kSource = {3.446, -0.408, 0.3, {1187008882}};
constexpr std::array<const char*, 3> kDetectors = {"H1", "L1", "V1"};

std::string path_of(const std::string& name) { return testing::shared_path("postmerger/" + name); }

std::vector<Record> records_of(const std::string& name) {
  const std::string text = *io::read_text(path_of(name), 1 << 20);
  io::Lines lines(text);
  const std::vector<std::string> header =
      absl::StrSplit(std::string(io::trimmed(*lines.next())), ',');
  std::vector<Record> records;
  while (const auto line = lines.next()) {
    const std::vector<std::string> cells = absl::StrSplit(std::string(*line), ',');
    Record& record = records.emplace_back();
    for (size_t i = 0; i < header.size(); ++i) record[header[i]] = cells[i];
  }
  return records;
}

/// The first number under `key` in a case's reference.json, from the text `section` on.
double reference(const std::string& name, const std::string& key, const std::string& section = "") {
  const std::string text = *io::read_text(path_of("cases/" + name + "/reference.json"), 1 << 20);
  return std::stod(text.substr(text.find(':', text.find('"' + key, text.find(section))) + 1));
}

std::vector<Complex> signal_of(const std::string& name) {
  return io::read_waveform_file(path_of("cases/" + name + "/signal.txt"), {})->strain;
}

std::vector<Complex> resampled(const std::string& name, std::optional<double> mass_msun = {}) {
  const io::WaveformFile file =
      io::read_waveform_file(path_of("waveforms/" + name), {.total_mass_msun = mass_msun}).value();
  EXPECT_FALSE(file.mirrored) << name;
  testing::Workspace workspace(resampling_scratch_size(file.simulation()));
  std::vector<Complex> h(kBand.sample_count / 2);
  EXPECT_TRUE(
      resample_from_merger(file.simulation(), kRateHz, workspace.arena(), absl::MakeSpan(h)).ok());
  return h;
}

/// The amplitude spectrum at a whole frequency, over its maximum above 1.8 kHz.
double relative_height(std::vector<Complex> h, size_t frequency_hz) {
  h.resize(16384);
  std::vector<Complex> bins(h.size());
  KissFourier().forward(h, absl::MakeSpan(bins));
  const auto weaker = [](Complex a, Complex b) { return std::norm(a) < std::norm(b); };
  return std::abs(bins[frequency_hz] /
                  *std::max_element(bins.begin() + 1800, bins.begin() + 5000, weaker));
}

class Reference : public ::testing::Test {
 protected:
  void SetUp() override {
    if (path_of("").empty()) GTEST_SKIP() << "KNELL_SHARED does not name the reference data";
    for (size_t i = 0; i < kDetectors.size(); ++i) {
      const detector::Site& site = *detector::find_site(kDetectors[i]);
      const data::NoiseCurve& curve = *data::find_noise_curve(site.default_noise);
      psds[i].resize(kBand.bin_count());
      ASSERT_TRUE(detector::interpolate_psd({curve.frequency_hz, curve.psd_per_hz}, kBand,
                                            absl::MakeSpan(psds[i]))
                      .ok());
      network.push_back({{}, psds[i], response(site, kSource, kSource.geocent_time)});
    }
  }

  double match(Span<const Complex> a, Span<const Complex> b) {
    return *fitting_factor(kBand, network, a, b, fourier, workspace.arena());
  }

  std::array<std::vector<double>, kDetectors.size()> psds;
  std::vector<detector::Observation> network;
  KissFourier fourier;
  testing::Workspace workspace{network_scratch_size(kBand)};
};

TEST_F(Reference, Geometry) {
  for (size_t i = 0; i < kDetectors.size(); ++i) {
    const detector::Response& found = network[i].response;
    EXPECT_NEAR(found.f_plus, reference("bhblp-snr16", "f_plus", kDetectors[i]), 1e-8);
    EXPECT_NEAR(found.f_cross, reference("bhblp-snr16", "f_cross", kDetectors[i]), 1e-8);
    EXPECT_NEAR(found.arrival_s, reference("bhblp-snr16", "delay_s", kDetectors[i]), 1e-10);
  }
}

TEST_F(Reference, StrainFiles) {
  const io::StrainFile file =
      *io::read_strain_file(path_of("cases/bhblp-snr8/V1.txt"), {kSource.geocent_time, 0.125, 1});
  EXPECT_EQ(file.sample_rate_hz, kRateHz);
  EXPECT_EQ(file.start - kSource.geocent_time, -0.0625);
}

TEST_F(Reference, InjectedSignals) {
  for (const auto& [name, eos] : {std::pair{"bhblp-snr8", "bhblp"}, {"sfho-snr50", "sfho"}}) {
    const std::vector<Complex> expected = signal_of(name);
    const std::vector<Complex> h =
        resampled(std::string("secderivqpoles_16384Hz_") + eos + "_135135_lessvisc.dat");
    const double scale =
        reference(name, "snr") / *network_snr(kBand, network, h, fourier, workspace.arena());
    for (size_t n = 0; n < h.size(); ++n) {
      // The reference rounds the Sun's mass in seconds to seven digits.
      ASSERT_LT(std::abs(scale * h[n] - expected[n]), 1e-6 * std::abs(expected[0])) << name << n;
    }
  }
}

// A taper moves a peak by a few hertz, or to its twin, and the table does not state its own. So
// each listed frequency must be at the top of our untapered spectrum, which a 1% error in time
// fails.
TEST_F(Reference, SpectralPeaksOfTheSimulations) {
  for (const Record& run : records_of("waveforms/index.csv")) {
    EXPECT_GT(relative_height(resampled(run.at("file")), std::stoul(run.at("spectral_peak_hz"))),
              0.98)
        << run.at("file");
  }
  EXPECT_GT(relative_height(resampled("core/bam/Rh_l2_m2_r00800.txt"), 3396), 0.99);
  EXPECT_GT(relative_height(resampled("core/thc/Rh_l2_m2_r00400.txt"), 2978), 0.99);
}

TEST_F(Reference, EachCopyOfACoreRunAgrees) {
  const std::vector<Complex> bam = resampled("core/bam/Rh_l2_m2_r00800.txt");
  const std::vector<Complex> thc = resampled("core/thc/Rh_l2_m2_r00400.txt");
  EXPECT_NEAR(match(bam, resampled("core/bam", 2.700297)), 1, 1e-12);
  EXPECT_NEAR(match(thc, resampled("core/thc/data.h5", 2.728)), 1, 1e-12);

  const io::WaveformFile published =
      *io::read_waveform_file(path_of("waveforms/core/thc/Rh_l2_m2_r00400_as_published.txt"), {});
  EXPECT_EQ(*merger_index(published.simulation()), 866);  // By NumPy, on the clean copy.
  EXPECT_EQ(published.distance_mpc, std::nullopt);
}

TEST_F(Reference, FittingFactorOfTheMedianWaveform) {
  // The tolerances are the scatter of a median of 1000 draws, which grows as the SNR falls.
  for (const auto& [name, count, tolerance] :
       {std::tuple<std::string, size_t, double>{"bhblp-snr50", 4, 3e-4},
        {"sfho-snr50", 4, 3e-4},
        {"bhblp-snr16", 4, 2e-3},
        {"bhblp-snr8", 2, 6e-3}}) {
    std::vector<std::string> columns;
    for (size_t j = 0; j < count; ++j) {
      for (const std::string_view field : kFieldNames) {
        columns.push_back(std::string(field) + "_" + std::string(kOscillatorNames[j]));
      }
    }
    const io::TextTable table = *io::TextTable::read(path_of("cases/" + name + "/posterior.txt"));
    const std::vector<double> draws = table.named_numbers(columns).value();
    const testing::Reconstructed found(kBand, {draws.data(), table.row_count(), columns.size()}, 1);
    EXPECT_NEAR(match(found.rows.strain[kMedianRow], signal_of(name)),
                reference(name, "fitting_factor"), tolerance)
        << name;
  }
}

TEST_F(Reference, RelationsAndTypesOfTheSimulatedFrequencies) {
  int same_type_without_radius = 0;
  for (const Record& run : records_of("simulated_frequencies.csv")) {
    const auto number = [&](const char* key) { return std::stod(run.at(key)); };
    const auto is_its_type = [&](SpectralType type) {
      return kSpectralTypeNames[static_cast<size_t>(type)] == run.at("type");
    };
    const Binary binary =
        *binary_of({number("m1"), number("lambda1")}, {number("m2"), number("lambda2")});
    EXPECT_NEAR(binary.chirp_mass_msun, number("mchirp"), 1e-4);
    EXPECT_NEAR(binary.lambda_tilde, number("lambda_tilde"), 1);
    EXPECT_FALSE(advisories(binary).chirp_mass_outside_calibration);
    // The table rounds lambda to a whole number, which moves a frequency by up to 4 Hz.
    const Frequencies predicted = predicted_frequencies(binary);
    EXPECT_NEAR(predicted.peak_hz, 1000 * number("eq4_khz"), 5);
    EXPECT_NEAR(predicted.two_minus_zero_hz, 1000 * number("eq6_khz"), 5);
    EXPECT_NEAR(predicted.spiral_hz, 1000 * number("eq7_khz"), 5);
    const double mass_msun = (number("m1") + number("m2")) / 2;
    EXPECT_TRUE(is_its_type(spectral_type(mass_msun, number("r_mean_mass_km"))));
    same_type_without_radius += is_its_type(
        spectral_type(mass_msun, radius_from_lambda_km(mass_msun, binary.lambda_tilde)));
  }
  EXPECT_EQ(same_type_without_radius, 108);
}

TEST_F(Reference, TheDefaultPriorsHoldEverySimulatedFrequency) {
  for (const Record& run : records_of("simulated_frequencies.csv")) {
    const auto type = static_cast<SpectralType>(
        std::ranges::find(kSpectralTypeNames, run.at("type")) - kSpectralTypeNames.begin());
    const PriorSettings settings = {
        {std::stod(run.at("mchirp")), std::stod(run.at("lambda_tilde"))}, type};
    const auto prior_of = [&](Oscillator oscillator) {
      std::array<Prior, kFieldCount> priors;
      EXPECT_TRUE(make_priors(settings, {oscillator}, absl::MakeSpan(priors)).ok());
      return priors[kFrequency];
    };
    const double peak_hz = 1000 * std::stod(run.at("f_peak_khz"));
    EXPECT_NEAR(peak_hz, prior_of(Oscillator::kPeak).mean, 2 * prior_of(Oscillator::kPeak).sigma);
    EXPECT_GT(prior_of(Oscillator::kHigh).minimum, peak_hz + 250);
    for (const auto& [oscillator, key] :
         {std::pair{Oscillator::kSpiral, "f_spiral_khz"}, {Oscillator::k2m0, "f_20_khz"}}) {
      if (run.at(key).empty()) continue;
      EXPECT_GT(1000 * std::stod(run.at(key)), prior_of(oscillator).minimum + 45);
      EXPECT_LT(1000 * std::stod(run.at(key)), prior_of(oscillator).maximum - 45);
    }
  }
}

}  // namespace
}  // namespace knell::postmerger
