#include "capi/io/tdi_series_file.hpp"

#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <cmath>

#include "capi/io/hdf5.hpp"
#include "tests/support/files.hpp"

namespace knell::io {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::refusal;

using Row = std::array<double, 4>;

/// t, X, Y, Z every 5 s from 100 s. The rows from 500 on come after a gap, and row 700 has a NaN.
std::vector<Row> flawed_rows() {
  std::vector<Row> rows;
  rows.reserve(1000);
  for (double n = 0; rows.size() < 1000; ++n)
    rows.push_back({100 + 5 * n + (n < 500 ? 0 : 50), n, 2 * n, 3 * n});
  rows[700][2] = std::nan("");
  return rows;
}

absl::StatusOr<TdiSeriesFile> read_text(const std::string& text,
                                        std::optional<Stretch> stretch = std::nullopt) {
  return read_tdi_series_file(testing::ScratchFolder().write("s.txt", text), stretch);
}

std::string flawed_text() {
  std::string text;
  for (const Row& row : flawed_rows())
    text += absl::StrFormat("%g %g %g %g\n", row[0], row[1], row[2], row[3]);
  return text;
}

void add_dataset(const std::string& path, const char* name, hid_t type,
                 const std::vector<hsize_t>& shape, const void* data) {
  const Hdf5Id file(std::filesystem::exists(path)
                        ? H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                        : H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
  const Hdf5Id links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(*links, 1);
  const Hdf5Id space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  const Hdf5Id dataset(H5Dcreate2(*file, name, type, *space, *links, H5P_DEFAULT, H5P_DEFAULT));
  ASSERT_GE(H5Dwrite(*dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data), 0);
}

void write_sangria(const std::string& path, const std::array<const char*, 4>& fields) {
  const Hdf5Id type(H5Tcreate(H5T_COMPOUND, sizeof(Row)));
  for (size_t i = 0; i < 4; ++i) H5Tinsert(*type, fields[i], i * sizeof(double), H5T_NATIVE_DOUBLE);
  add_dataset(path, "/obs/tdi", *type, {1000, 1}, flawed_rows().data());
}

void expect_stretches(const std::string& path, std::optional<int> generation, double sign) {
  const absl::StatusOr<TdiSeriesFile> file = read_tdi_series_file(path, Stretch{3152, 20});
  ASSERT_TRUE(file.ok()) << file.status();
  EXPECT_EQ(file->start_s, 3150);
  EXPECT_EQ(file->step_s, 5);
  EXPECT_EQ(file->tdi_generation, generation);
  for (size_t channel = 0; channel < 3; ++channel) {
    const double unit = sign * static_cast<double>(channel + 1);
    EXPECT_THAT(file->channels[channel],
                ElementsAre(600 * unit, 601 * unit, 602 * unit, 603 * unit));
  }
  const auto fault = [&](double start_s) {
    return refusal(read_tdi_series_file(path, Stretch{start_s, 200}));
  };
  EXPECT_THAT(fault(2500), HasSubstr("samples are missing"));
  EXPECT_THAT(fault(2420), HasSubstr("samples are missing"));
  EXPECT_THAT(fault(2620), HasSubstr("samples are missing"));
  EXPECT_THAT(fault(3600), HasSubstr("nan in Y at 3650 s"));
  EXPECT_THAT(fault(90), HasSubstr("the times run from 100 to 5145 s"));
  EXPECT_THAT(fault(4960), HasSubstr("from 4960 to 5160 s"));
  EXPECT_THAT(fault(1e6), HasSubstr("the times run from"));
}

TEST(TdiSeriesFile, ReadsAStretchOfText) {
  const testing::ScratchFolder folder;
  expect_stretches(folder.write("s.txt", flawed_text()), std::nullopt, 1);
  EXPECT_THAT(refusal(read_text(flawed_text())), HasSubstr("s.txt:501: samples are missing"));
}

// Rows of 32 bytes put the joins of the reader's parts of 1 MiB at multiples of 32768.
TEST(TdiSeriesFile, ReadsOnlyTheWantedPartsOfALongText) {
  constexpr int kPartRows = 32768;
  std::string text;
  for (int n = 0; n < 5 * kPartRows; ++n) {
    const bool is_spoilt = n == 9 || n == 4 * kPartRows + 9;
    text += absl::StrFormat("%11d %9d %9s\n", 5 * n, n, is_spoilt ? "lost" : "0");
  }
  const testing::ScratchFolder folder;
  const std::string path = folder.write("s.txt", text);
  const auto read = [&](double row) { return read_tdi_series_file(path, Stretch{5 * row, 15}); };
  for (const double offset : {-3.4, -2.6, -1.0, -0.4, 0.0, 0.4, 0.6}) {
    const absl::StatusOr<TdiSeriesFile> file = read(2 * kPartRows + offset);
    ASSERT_TRUE(file.ok()) << file.status();
    const double first = 2 * kPartRows + std::round(offset);
    EXPECT_EQ(file->start_s, 5 * first);
    EXPECT_THAT(file->channels[0], ElementsAre(first, first + 1, first + 2));
  }
  EXPECT_THAT(refusal(read(4 * kPartRows + 8)), HasSubstr("s.txt:131082: found 'lost'"));

  folder.write("s.txt", absl::StrReplaceAll(text, {{"lost", "0.00"}}));
  EXPECT_THAT(refusal(read(-100)), HasSubstr("the times run from 0 s on;"));
  EXPECT_THAT(refusal(read(1e6)), HasSubstr("the times run from 0 to 819195 s;"));
}

TEST(TdiSeriesFile, GivesTheSamplesThatASegmentNeeds) {
  for (const double start_s : {97.5, 100.0, 102.5, 102.6, 1599.0}) {
    for (const double duration_s : {997.0, 1000.0}) {
      const absl::StatusOr<TdiSeriesFile> file =
          read_text(flawed_text(), Stretch{start_s, duration_s});
      ASSERT_TRUE(file.ok()) << file.status();
      const Result<mbhb::Segment> segment =
          mbhb::plan_segment(file->series(), {start_s, duration_s});
      ASSERT_TRUE(segment.ok()) << start_s << " " << duration_s;
      EXPECT_NEAR(segment->window.start_s, start_s, 2.5);
    }
  }
}

TEST(TdiSeriesFile, TellsAAndEFromXYZ) {
  for (const char* text :
       {"0 1 2\n10 3 4\n", "t A E T\n0 1 2 9\n10 3 4 9\n", "# seconds A E T\n0 1 2 9\n10 3 4 9\n",
        "E;Time (s);A\n2;0;1\n4;10;3\n"}) {
    const absl::StatusOr<TdiSeriesFile> file = read_text(text);
    ASSERT_TRUE(file.ok()) << file.status();
    EXPECT_EQ(file->step_s, 10);
    EXPECT_THAT(file->channels, ElementsAre(ElementsAre(1, 3), ElementsAre(2, 4), IsEmpty()));
  }
  EXPECT_EQ(read_text("t X2 Y2 Z2\n0 1 2 9\n10 3 4 9\n")->tdi_generation, 2);
  EXPECT_THAT(refusal(read_text("time U V W\n0 1 2 9\n10 3 4 9\n")),
              HasSubstr("does not name the channels"));
  EXPECT_THAT(refusal(read_text("0 1\n10 3\n")), HasSubstr("found 2 columns"));
}

TEST(TdiSeriesFile, ReadsTheDataChallengesLayouts) {
  const testing::ScratchFolder folder;
  write_sangria(folder.path("sangria.h5"), {"t", "X", "Y", "Z"});
  expect_stretches(folder.path("sangria.h5"), 1, 1);

  const std::vector<Row> rows = flawed_rows();
  add_dataset(folder.path("radler.h5"), "/H5LISA/PreProcess/TDIdata", H5T_NATIVE_DOUBLE, {1000, 4},
              rows.data());
  expect_stretches(folder.path("radler.h5"), 1, 1);

  const std::array names = {"/time", "/XYZ/X2", "/XYZ/Y2", "/XYZ/Z2"};
  for (size_t i = 0; i < names.size(); ++i) {
    std::vector<double> column(rows.size());
    std::ranges::transform(rows, column.begin(), [&](const Row& row) { return row[i]; });
    add_dataset(folder.path("taiji.h5"), names[i], H5T_NATIVE_DOUBLE, {1000}, column.data());
  }
  expect_stretches(folder.path("taiji.h5"), 2, -1);
}

TEST(TdiSeriesFile, SaysWhatAnHdf5FileLacks) {
  const testing::ScratchFolder folder;
  const auto fault = [&](const char* name) {
    return refusal(read_tdi_series_file(folder.path(name), std::nullopt));
  };
  write_sangria(folder.path("a.h5"), {"t", "X", "Y", "W"});
  EXPECT_THAT(fault("a.h5"), HasSubstr("expected /obs/tdi with the field Z"));
  add_dataset(folder.path("b.h5"), "/strain", H5T_NATIVE_DOUBLE, {4000}, flawed_rows().data());
  EXPECT_THAT(fault("b.h5"), HasSubstr("b.h5: found no TDI data; expected /obs/tdi"));
  add_dataset(folder.path("b.h5"), "/H5LISA/PreProcess/TDIdata", H5T_NATIVE_DOUBLE, {4, 1000},
              flawed_rows().data());
  EXPECT_THAT(fault("b.h5"), HasSubstr("in 4 column(s)"));
}

}  // namespace
}  // namespace knell::io
