#include "capi/io/waveform_file.hpp"

#include <absl/strings/str_format.h>
#include <gmock/gmock.h>

#include "capi/io/hdf5.hpp"
#include "lib/math/elementary.hpp"
#include "tests/support/files.hpp"

namespace knell::io {
namespace {

using ::testing::HasSubstr;
using testing::refusal;
using enum WaveformFormat;
using Row = std::vector<double>;

constexpr double kSunSeconds = 4.925490948e-6;
/// The Sun's G M / c^2 over a megaparsec.
constexpr double kSunStrain = 4.785415842e-20;
constexpr double kMass = 2.7;
constexpr int kRowCount = 40;

double time_s(int n) { return 5e-5 * (n - 10); }
Complex strain(int n) {
  return std::polar(2e-20 * std::exp(-std::abs(n - 10) / 20.0), math::kTwoPi * 2000 * time_s(n));
}

Row polarisation_row(int n) { return {time_s(n), strain(n).real(), strain(n).imag()}; }

Row quadrupole_row(int n) {
  const Complex half = strain(n) / kSunStrain / 2.0;
  return {time_s(n) / kSunSeconds, half.real(), half.imag(), 0, -half.real(), 0, 0};
}

/// The harmonic -2Y22 is 0.6307831305 along the axis.
Row core_row(int n) {
  const Complex mode = std::conj(strain(n)) / (kMass * kSunStrain * 0.6307831305);
  return {time_s(n) / kSunSeconds / kMass, mode.real(), mode.imag(), 0.1, std::abs(mode), 0, 0};
}

template <class MakeRow>
std::string table(MakeRow make_row, int first = 0, int end = kRowCount) {
  std::string text;
  for (int n = first; n < end; ++n) {
    for (const double value : make_row(n)) text += absl::StrFormat(" %.15e", value);
    text += "\n";
  }
  return text;
}

/// Only the dataset named `right` holds the waveform.
void write_hdf5(const std::string& path, const std::vector<std::string>& names,
                const std::string& right) {
  const Hdf5Scope scope;
  const Hdf5Id file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  const Hdf5Id group(H5Gcreate2(*file, "rh_22", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  const std::array<hsize_t, 2> shape = {kRowCount, 7};
  const Hdf5Id space(H5Screate_simple(2, shape.data(), nullptr));
  for (const std::string& name : names) {
    Row values;
    for (int n = 0; n < kRowCount; ++n) {
      for (const double value : core_row(n)) values.push_back(name == right ? value : NAN);
    }
    const Hdf5Id dataset(H5Dcreate2(*group, name.c_str(), H5T_IEEE_F64LE, *space, H5P_DEFAULT,
                                    H5P_DEFAULT, H5P_DEFAULT));
    ASSERT_GE(H5Dwrite(*dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()),
              0);
  }
}

void expect_waveform(const absl::StatusOr<WaveformFile>& file, WaveformFormat format) {
  ASSERT_TRUE(file.ok()) << file.status();
  EXPECT_EQ(file->format, format);
  EXPECT_EQ(file->distance_mpc, format == kPolarisations ? std::nullopt : std::optional(1.0));
  ASSERT_EQ(file->time_s.size(), kRowCount);
  for (int n = 0; n < kRowCount; ++n) {
    ASSERT_NEAR(file->time_s[n], time_s(n), 1e-12);
    ASSERT_LT(std::abs(file->strain[n] - strain(n)), 1e-28);
  }
}

class ReadWaveform : public ::testing::Test {
 protected:
  absl::StatusOr<WaveformFile> read(const std::string& text, WaveformOptions options = {}) {
    return read_waveform_file(folder.write("wave.txt", text), options);
  }

  testing::ScratchFolder folder;
};

TEST_F(ReadWaveform, EveryTextFormatGivesTheSameStrain) {
  expect_waveform(read(table(polarisation_row)), kPolarisations);
  expect_waveform(read(table(quadrupole_row)), kQuadrupole);
  expect_waveform(read("# r=4e2\n# M=2.7\n# u/M:0 Reh/M:1\n" + table(core_row)), kCoreText);
  expect_waveform(read("# M=9\n" + table(core_row), {kDetect, kMass}), kCoreText);
}

TEST_F(ReadWaveform, ARestartedRunRepeatsTimes) {
  expect_waveform(read(table(core_row, 0, 30) + table(core_row, 25), {kCoreText, kMass}),
                  kCoreText);
  EXPECT_THAT(refusal(read(table(core_row) + table(core_row, 0, 5), {kCoreText, kMass})),
              HasSubstr("increase"));
}

TEST_F(ReadWaveform, Hdf5TakesTheLargestFiniteRadiusAndTheRunsMetadata) {
  write_hdf5(
      folder.path("data.h5"),
      {"Rh_l2_m2_r00400.txt", "Rh_l2_m2_r01000.txt", "Rh_l2_m2_rInf.txt", "Rh_l3_m2_r09000.txt"},
      "Rh_l2_m2_r01000.txt");
  EXPECT_THAT(refusal(read_waveform_file(folder.path(), {})), HasSubstr("total mass"));
  folder.write("metadata.txt",
               "# run\r\nid_mass_starA = 1.5\r\nid_mass_starB=1.2\r\nid_mass   = 2.7\r\nID_LAMBDA "
               "= 390 # fitted\r\n");
  const absl::StatusOr<WaveformFile> file = read_waveform_file(folder.path(), {});
  expect_waveform(file, kCoreHdf5);
  EXPECT_EQ(file->metadata.mass_1_msun, 1.5);
  EXPECT_EQ(file->metadata.mass_2_msun, 1.2);
  EXPECT_EQ(file->metadata.lambda_tilde, 390);
}

TEST_F(ReadWaveform, Hdf5FaultsAreNamedAndNotPrinted) {
  const std::string path = folder.path("data.h5");
  const auto read_hdf5 = [&] { return read_waveform_file(path, {kCoreHdf5, kMass}); };
  ::testing::internal::CaptureStderr();
  EXPECT_THAT(refusal(read_hdf5()), HasSubstr("cannot be opened"));
  write_hdf5(path, {"other"}, "other");
  EXPECT_THAT(refusal(read_hdf5()), HasSubstr("has no dataset /rh_22/"));
  write_hdf5(path, {"Rh_l2_m2_rInf.txt"}, "");
  EXPECT_THAT(refusal(read_hdf5()), HasSubstr("nan in row 1"));
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

TEST_F(ReadWaveform, ABinaryThatTurnsTheOtherWayIsMirrored) {
  const absl::StatusOr<WaveformFile> file = read(table([](int n) {
    return Row{time_s(n), strain(n).real(), -strain(n).imag()};
  }));
  expect_waveform(file, kPolarisations);
  EXPECT_TRUE(file->mirrored);
  EXPECT_FALSE(read(table(polarisation_row))->mirrored);
}

TEST_F(ReadWaveform, AnImpossibleAmplitudeFixesNoDistance) {
  const auto too_large = [](int n) {
    return Row{core_row(n)[0], 400 * core_row(n)[1], 400 * core_row(n)[2]};
  };
  const WaveformFile file = *read(table(too_large), {kCoreText, kMass});
  EXPECT_EQ(file.distance_mpc, std::nullopt);
  EXPECT_THAT(file.why_no_distance, HasSubstr("extraction radius"));
}

TEST_F(ReadWaveform, RefusesWhatItCannotInterpret) {
  const auto milliseconds = [](int n) {
    return Row{1e3 * time_s(n), strain(n).real(), strain(n).imag()};
  };
  EXPECT_THAT(refusal(read(table(milliseconds))), HasSubstr("times in seconds"));
  EXPECT_THAT(refusal(read(table(polarisation_row, 0, 11))), HasSubstr("ends at its merger"));
  EXPECT_THAT(refusal(read("0 1 1\n1 1 1\n1 1 1\n")), HasSubstr("wave.txt:3: found the time 1"));
  EXPECT_THAT(refusal(read("1 2 3 4 5 6 7\n")), HasSubstr("state the format"));
  EXPECT_THAT(refusal(read("1 2\n")), HasSubstr("time, h_plus, h_cross"));
  EXPECT_THAT(refusal(read(table(core_row))), HasSubstr("total mass"));
  EXPECT_THAT(refusal(read(table(core_row), {kDetect, -1})), HasSubstr("total mass is -1"));
  EXPECT_THAT(refusal(read(table(quadrupole_row), {kDetect, kMass})), HasSubstr("takes none"));
  const std::string psi4 = folder.write("Rpsi4_l2_m2_r00400.txt", table(core_row));
  EXPECT_THAT(refusal(read_waveform_file(psi4, {kDetect, kMass})), HasSubstr("2,2 mode"));
}

TEST(WaveformFile, UndoesTheRoundingOfEvenTimesToAMicrosecond) {
  const auto rounded_row = [](int n) {
    return Row{std::round(1e6 * n / 16384) / 1e6, strain(n).real(), strain(n).imag()};
  };
  const testing::ScratchFolder folder;
  const WaveformFile file = *read_waveform_file(folder.write("h.txt", table(rounded_row)), {});
  for (int n = 0; n < kRowCount; ++n)
    EXPECT_NEAR(file.time_s[n] - file.time_s[0], n / 16384.0, 1e-15);
}

}  // namespace
}  // namespace knell::io
