#include "capi/io/strain_file.hpp"

#include <absl/strings/str_format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/files.hpp"

namespace knell::io {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refusal;

constexpr detector::GpsTime kStart = {1187008881, 0.1234564};

/// 2048 rows, the nth at kStart + offset_s(n).
template <class Offset>
std::string series(int decimals, Offset offset_s) {
  std::string text;
  for (int n = 0; n < 2048; ++n) {
    const std::string fraction = absl::StrFormat("%.*f", decimals, kStart.offset_s + offset_s(n));
    text += absl::StrFormat("%d%s %de-21\n", kStart.epoch_s, fraction.substr(1), n);
  }
  return text;
}

constexpr StrainRequest kAll = {{kStart.epoch_s, kStart.offset_s + 0.0625}, 0.12, 1};

absl::StatusOr<StrainFile> read(const std::string& text, const StrainRequest& request = kAll) {
  return read_strain_file(testing::ScratchFolder().write("H1.txt", text), request);
}

TEST(StrainFile, RecoversTheGridFromTimesRoundedToAMicrosecond) {
  for (const double rate_hz : {16384, 16000, 12288}) {
    const StrainFile file = *read(series(6, [&](int n) { return n / rate_hz; }));
    EXPECT_EQ(file.sample_rate_hz, rate_hz);
    // At 16000 Hz there are only two rounding errors to average.
    EXPECT_NEAR(file.start - kStart, 0, rate_hz == 16000 ? 2.5e-7 : 1e-8);
    ASSERT_EQ(file.strain.size(), 2048);
    EXPECT_EQ(file.strain[7], 7e-21);
  }
}

TEST(StrainFile, KeepsARateThatIsNotRound) {
  EXPECT_NEAR(read(series(14, [](int n) { return n / 16386.4; }))->sample_rate_hz, 16386.4, 1e-6);
}

TEST(StrainFile, FollowsAHeader) {
  const StrainRequest both = {{10, 0.5}, 1, 1};
  EXPECT_THAT(read(",H1 strain,GPS time (s)\n0,7,10\n1,8,10.5\n").status().message(),
              HasSubstr("found 3 columns"));
  EXPECT_THAT(read(",Strain,GPS time (s)\n0,7,10\n1,8,10.5\n", both)->strain, ElementsAre(7, 8));
  EXPECT_THAT(read("H1 time\n7 10\n8 10.5\n", both)->strain, ElementsAre(7, 8));
  EXPECT_THAT(read("Run 7\n10 7\n10.5 8\n", both)->strain, ElementsAre(7, 8));
}

TEST(StrainFile, NamesWhereTheSamplingBreaks) {
  const auto gap = [](int n) { return (n + (n >= 100)) / 16384.0; };
  const auto repeat = [](int n) { return (n - (n >= 1)) / 16384.0; };
  const auto drift = [](int n) { return n / 16384.0 + 1e-7 * std::max(n - 1000, 0); };
  const auto even = [](int n) { return n / 16384.0; };
  EXPECT_THAT(refusal(read(series(9, gap))), HasSubstr("H1.txt:101: samples are missing"));
  EXPECT_THAT(refusal(read(series(9, repeat))), HasSubstr("H1.txt:2: the time steps by 0 s"));
  EXPECT_THAT(refusal(read(series(12, drift))), HasSubstr("H1.txt:1001: the times drift"));
  EXPECT_THAT(refusal(read(series(4, even))), HasSubstr("to a microsecond"));
}

TEST(StrainFile, KeepsTheGridAcrossAGapOutsideTheSegment) {
  const StrainFile file = *read(series(6, [](int n) { return (n + 5 * (n >= 10)) / 16384.0; }));
  EXPECT_NEAR(file.start - kStart, 0, 1e-8);
  ASSERT_EQ(file.strain.size(), 2053);
  EXPECT_EQ(file.strain[9], 9e-21);
  EXPECT_TRUE(std::isnan(file.strain[10]) && std::isnan(file.strain[14]));
  EXPECT_EQ(file.strain[15], 10e-21);

  const auto shifted = [](int n) { return (n + 5.5 * (n >= 10)) / 16384.0; };
  EXPECT_THAT(refusal(read(series(6, shifted))), HasSubstr("expected one grid of times"));
}

TEST(StrainFile, KeepsOnlyThePartsOfALongTextThatHoldTheMerger) {
  constexpr int kRows = 400 * 1024;
  constexpr int kMergerRow = 250 * 1024;
  constexpr StrainRequest kLate = {{1250, 0}, 1, 2};
  for (const bool has_times : {false, true}) {
    // Each sample is its row's number.
    std::string text = "# This file has 1024 samples per second\n# starting GPS 1000\n";
    for (int row = 0; row < kRows; ++row) {
      if (has_times) absl::StrAppendFormat(&text, "%.6f ", 1000 + row / 1024.0);
      absl::StrAppendFormat(&text, "%d.000000\n", row);
    }
    const StrainFile file = *read(text + "never read\n", kLate);
    const double first_row = 1024 * (file.start - detector::GpsTime{1000, 0});
    EXPECT_NEAR(file.strain.front(), first_row, 1e-3);
    EXPECT_EQ(file.strain.back() - file.strain.front(), file.strain.size() - 1);
    EXPECT_LE(file.strain.front(), kMergerRow - 2048);
    EXPECT_GE(file.strain.back(), kMergerRow + 2048);
    EXPECT_LT(file.strain.size(), kRows / 2);

    text[text.find(absl::StrFormat("%d.000000\n", kMergerRow))] = 'x';
    EXPECT_THAT(refusal(read(text, kLate)), HasSubstr(absl::StrFormat("txt:%d:", kMergerRow + 3)));
  }
}

TEST(StrainFile, RefusesOtherTables) {
  EXPECT_THAT(refusal(read("0 1\n1 nan\n", {{1, 0}, 2, 2})), HasSubstr("H1.txt:2: found 'nan'"));
  EXPECT_THAT(refusal(read("0 1\n")), HasSubstr("one sample"));
  EXPECT_THAT(refusal(read("1e-21\n2e-21\n")), HasSubstr("expected 2 (time, strain)"));
  EXPECT_THAT(refusal(read("0,5,1,5e-21\n")), HasSubstr("decimal commas"));
}

}  // namespace
}  // namespace knell::io
