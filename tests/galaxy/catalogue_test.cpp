#include <absl/strings/str_format.h>
#include <gmock/gmock.h>

#include "capi/io/catalogue_file.hpp"
#include "capi/io/hdf5.hpp"
#include "tests/support/files.hpp"

namespace knell::io {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::ScratchFolder;

const std::string kHeader =
    "Amplitude Frequency FrequencyDerivative EclipticLatitude EclipticLongitude Inclination "
    "Polarization InitialPhase\n";

absl::StatusOr<std::vector<double>> read_all(const std::string& path) {
  std::vector<double> all;
  absl::Status status = read_catalogue(
      path, [&](Span<const double> part) { all.insert(all.end(), part.begin(), part.end()); });
  if (!status.ok()) return status;
  return all;
}

absl::StatusOr<std::vector<double>> read_text(const std::string& text) {
  return read_all(ScratchFolder().write("c.txt", text));
}

TEST(Catalogue, FindsItsColumnsByName) {
  const auto values = read_text(
      "\xEF\xBB\xBF# Two binaries\r\n"
      "Name;Initial Phase;polarisation;Inclination (rad);Ecliptic Longitude;EclipticLatitude;"
      "frequency_derivative;Frequency [Hz];Amplitude\r\n"
      "HP Lib;6;5;3;2;1;-1e-17;0,0018;1,5E-22\r\n\r\n"
      "AM CVn;0;0;0;0;0;0;0,0019;2e-22");
  ASSERT_TRUE(values.ok()) << values.status();
  EXPECT_THAT(*values,
              ElementsAre(1.5e-22, 0.0018, -1e-17, 1, 2, 3, 5, 6, 2e-22, 0.0019, 0, 0, 0, 0, 0, 0));
}

TEST(Catalogue, ReadsEachRowOnceAcrossPartsAndCountsItsLines) {
  constexpr size_t kRows = 60'000;
  std::string text = "# A title\n" + kHeader;
  for (size_t row = 0; row < kRows; ++row) {
    text += absl::StrFormat("%de-28 0.001 1.2345e-18 0.123 1.234 0.5 0.6 0.7\n", row);
  }
  ASSERT_GT(text.size(), size_t{2} << 20);
  const auto values = read_text(text);
  ASSERT_TRUE(values.ok()) << values.status();
  ASSERT_EQ(values->size(), 8 * kRows);
  for (size_t row = 0; row < kRows; ++row) ASSERT_EQ(std::lround((*values)[8 * row] * 1e28), row);
  EXPECT_THAT(testing::refusal(read_text(text + "1e-22 0.001 0 0\n")),
              HasSubstr("c.txt:60003: found 4 cells"));
}

TEST(Catalogue, NamesWhatIsWrongAndWhere) {
  const std::string good = "1e-22 0.001 0 0 0 0 0 0\n";
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "found no rows"},
           {kHeader, "found no rows"},
           {good, "expected a header of column names"},
           {"Strain" + kHeader.substr(9) + good, "no column 'Amplitude'"},
           {kHeader + good + "-22 0.001 0 0 0 0 0 0\n", ":3: Amplitude is -22"},
           {kHeader + good + "1e-22 1.8 0 0 0 0 0 0\n", ":3: Frequency is 1.8"},
           {kHeader + "1e-22 0.001 0 2.5 0 0 0 0\n", ":2: EclipticLatitude is 2.5"},
           {kHeader + "1e-22 0.001 0 0 266 0 0 0\n", "radians"},
           {kHeader + good + "1e-22 0.001 nan 0 0 0 0 0\n", ":3: found 'nan' in column 3"},
           {kHeader + std::string(1, '\0'), "binary"},
           {std::string(size_t{3} << 20, '1'), "a line of over"}}) {
    EXPECT_THAT(testing::refusal(read_text(text)), HasSubstr(words));
  }
  EXPECT_THAT(testing::refusal(read_all(ScratchFolder().path("absent"))),
              HasSubstr("No such file"));
  EXPECT_THAT(testing::refusal(read_all(ScratchFolder().path())), HasSubstr("cannot be read"));
}

TEST(Catalogue, ReadsTheVerificationBinaries) {
  const std::string path = testing::shared_path("mbhb/third_party/verification_binaries.csv");
  if (path.empty()) GTEST_SKIP() << "the reference data are absent";
  const auto values = read_all(path);
  ASSERT_TRUE(values.ok()) << values.status();
  ASSERT_EQ(values->size(), 36 * 8);
  EXPECT_NEAR((*values)[1], 2 / 1102.7, 1e-12);  // HP Lib's orbital period.
}

/// Writes rows of doubles as a compound dataset of shape (N, 1).
void add_dataset(hid_t file, const char* name, const std::vector<const char*>& fields,
                 const std::vector<double>& values) {
  const Hdf5Id type(H5Tcreate(H5T_COMPOUND, fields.size() * sizeof(double)));
  for (size_t k = 0; k < fields.size(); ++k) {
    H5Tinsert(*type, fields[k], k * sizeof(double), H5T_NATIVE_DOUBLE);
  }
  const std::array<hsize_t, 2> shape = {values.size() / fields.size(), 1};
  const Hdf5Id space(H5Screate_simple(2, shape.data(), nullptr));
  const Hdf5Id links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(*links, 1);
  const Hdf5Id dataset(H5Dcreate2(file, name, *type, *space, *links, H5P_DEFAULT, H5P_DEFAULT));
  ASSERT_GE(H5Dwrite(*dataset, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), 0);
}

TEST(Catalogue, ReadsEveryDatasetOfASangriaFile) {
  const ScratchFolder folder;
  std::vector<const char*> fields = {
      "Name",        "Amplitude",           "EclipticLatitude", "EclipticLongitude",
      "Frequency",   "FrequencyDerivative", "Inclination",      "InitialPhase",
      "Polarization"};
  const auto read_with = [&](const char* name, const std::vector<double>& rows) {
    const std::string path = folder.path("c.h5");
    {
      const Hdf5Id file(std::filesystem::exists(path)
                            ? H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                            : H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
      add_dataset(*file, name, fields, rows);
    }
    return read_all(path);
  };
  const std::vector<double> row = {77, 1e-22, 1, 2, 1e-3, 1e-18, 3, 4, 5};
  EXPECT_THAT(testing::refusal(read_with("/sky/mbhb/cat", row)), HasSubstr("no Galactic binaries"));
  EXPECT_THAT(read_with("/sky/vgb/cat", row).value(),
              ElementsAre(1e-22, 1e-3, 1e-18, 1, 2, 3, 5, 4));

  constexpr size_t kRows = 70'000;
  std::vector<double> rows;
  for (size_t i = 0; i < kRows; ++i) rows.insert(rows.end(), row.begin(), row.end());
  rows.back() = 6;
  const std::vector<double> values = read_with("/sky/igb/cat", rows).value();
  ASSERT_EQ(values.size(), 8 * (kRows + 1));
  EXPECT_EQ(values[8 * kRows - 2], 6);

  fields[4] = "Period";
  EXPECT_THAT(testing::refusal(read_with("/sky/dgb/cat", row)),
              HasSubstr("/sky/dgb/cat: it has no field Frequency"));
}

}  // namespace
}  // namespace knell::io
