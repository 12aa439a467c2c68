#include "capi/io/tdi_spectrum_file.hpp"

#include <absl/strings/str_format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/files.hpp"

namespace knell::io {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refusal;

absl::StatusOr<TdiSpectrumFile> read(const std::string& text) {
  return read_tdi_spectrum_file(testing::ScratchFolder().write("d.txt", text));
}

/// The bins 9 to 2880, with each frequency as `print(bin)` gives it.
template <class Print>
std::string bins(Print print) {
  std::string text;
  for (int bin = 9; bin <= 2880; ++bin) text += print(bin) + " 1 2 3 4\n";
  return text;
}

template <class Print>
double duration_of(Print print) {
  const absl::StatusOr<TdiSpectrumFile> file = read(bins(print));
  EXPECT_TRUE(file.ok()) << file.status();
  if (!file.ok()) return 0;
  EXPECT_EQ(file->first_bin, 9);
  EXPECT_EQ(file->a_per_hz.size(), 2872);
  return file->duration_s;
}

TEST(TdiSpectrumFile, FindsTheDurationFromRoundedFrequencies) {
  for (const int digits : {4, 6, 10, 18}) {
    EXPECT_EQ(duration_of([&](int k) { return absl::StrFormat("%.*e", digits, k / 86400.0); }),
              86400);
  }
  EXPECT_EQ(duration_of([](int k) { return absl::StrFormat("%f", k / 86415.0); }), 86415);
  EXPECT_EQ(duration_of([](int k) { return absl::StrFormat("%g", k / 1e5); }), 1e5);
  EXPECT_EQ(
      duration_of([](int k) { return absl::StrFormat("%.18e", static_cast<float>(k / 86400.0)); }),
      86400);
  EXPECT_EQ(duration_of([](int k) { return absl::StrFormat("%.16e", k / 86400.0012); }),
            86400.0012);
}

TEST(TdiSpectrumFile, ReadsChannelsByHeadingOrByCount) {
  const absl::StatusOr<TdiSpectrumFile> named = read(
      "E_imag,E_real,PSD,Frequency "
      "(Hz),A_real,A_imag\nnan,0,0,0,0,0\n4,3,0,0.001,1,2\n8,7,0,0.002,5,6\n");
  ASSERT_TRUE(named.ok()) << named.status();
  EXPECT_EQ(named->first_bin, 1);
  EXPECT_EQ(named->duration_s, 1000);
  EXPECT_THAT(named->a_per_hz, ElementsAre(Complex(1, 2), Complex(5, 6)));
  EXPECT_THAT(named->e_per_hz, ElementsAre(Complex(3, 4), Complex(7, 8)));

  const absl::StatusOr<TdiSpectrumFile> michelson = read("0.002 1 0 0 1 3 0\n0.003 1 0 0 1 3 0\n");
  ASSERT_TRUE(michelson.ok()) << michelson.status();
  EXPECT_LT(std::abs(michelson->a_per_hz[0] - std::sqrt(2)), 1e-15);
  EXPECT_LT(std::abs(michelson->e_per_hz[0] - Complex(4, -2) / std::sqrt(6)), 1e-15);
}

TEST(TdiSpectrumFile, NamesTheLineThatIsWrong) {
  const auto refusal_of = [](auto bin) {
    return refusal(read(bins([&](int k) { return absl::StrFormat("%.9e", bin(k) / 86400.0); })));
  };
  EXPECT_THAT(refusal_of([](int k) { return k < 108 ? k : k + 1; }),
              HasSubstr("d.txt:100: the frequency 0.001261574074 follows a gap"));
  EXPECT_THAT(refusal_of([](int k) { return k == 11 ? 10 : k; }), HasSubstr("d.txt:3: "));
  EXPECT_THAT(refusal_of([](int k) { return k + 0.1; }), HasSubstr("off the grid"));
  EXPECT_THAT(refusal(read("1 1 2 3 4\n2 1 nan 3 4\n")),
              HasSubstr("d.txt:2: found nan in column 3"));
  EXPECT_THAT(refusal(read("1 1 2\n2 1 2\n")), HasSubstr("found 3 columns, expected frequency"));
  EXPECT_THAT(refusal(read("f A_abs A_arg E_abs E_arg\n1 1 2 3 4\n2 1 2 3 4\n")),
              HasSubstr("does not name the channels"));
}

TEST(TdiSpectrumFile, ReadsAnotherGroupsFile) {
  const std::string path = testing::shared_path("mbhb/third_party/triangle_bbh_data.txt");
  if (path.empty()) GTEST_SKIP() << "no reference data";
  const absl::StatusOr<TdiSpectrumFile> file = read_tdi_spectrum_file(path);
  ASSERT_TRUE(file.ok()) << file.status();
  EXPECT_EQ(file->duration_s, 5 * 86400);
  EXPECT_EQ(file->first_bin, 22);
}

}  // namespace
}  // namespace knell::io
