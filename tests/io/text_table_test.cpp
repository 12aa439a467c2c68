#include "capi/io/text_table.hpp"

#include <gmock/gmock.h>

#include "capi/io/text_cells.hpp"
#include "lib/math/random.hpp"
#include "tests/support/files.hpp"

namespace knell::io {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refusal;

absl::StatusOr<std::vector<double>> read_xy(const std::string& text) {
  const absl::StatusOr<TextTable> table = TextTable::parse(text, "t.txt");
  if (!table.ok()) return table.status();
  return table->named_numbers({"x", "f_peak"});
}

TEST(TextTable, ReadsEveryWayOfSavingOneTable) {
  for (const char* text : {
           "x f_peak\n1.5 -2e-21\n3 4\n",
           "f_peak x\n-2e-21 1.5\n4 3",
           "  X \t F_Peak\r\n  1.5\t\t-2E-21 \r\n\r\n+3   4 # the last\r\n",
           "x f_peak\r1.5 -2e-21\r3 4\r",
           "\xEF\xBB\xBF# x f_peak\n# made by hand\n1.5 -2D-21\n% a remark\n3. 0.4d+01\n",
           "#x,f_peak\n1.5 -2e-21\n3 4\n",
           "# x f_peak\n1.5,-2e-21\n3,4\n",
           "x, f_peak\n1.5, -2e-21\n3 ,4\n",
           "Run 3 of 2024\n\nx,f_peak,\n,,\n1.5,-2e-21,\n3,4,\n,,\n",
           "sep=;\nx (s);F peak [Hz]\n1,5;-2e-21\n3;4\n",
           "x\tf_peak\n1,5\t-2,0e-21\n3\t4\n",
           "x f_peak\n1,500 -2,0e-21\n3 4\n",
           "x;f_peak\n1,5;\u22122.0e\u221221\n3;4\n",
           "\"x\",\"f_peak\"\n\"1,5\",\"-2e-21\"\n\"3\",\" 4 \"\n",
           "'x' 'f_peak'\ns Hz\n1.5 -2e-21\n3 4\n",
           ",label,x,f_peak,note\n0,\"a, \"\"b\"\"\",1.5,-2e-21,\n1,,3,4,fine\n",
           "label\tx\tnote\tf_peak\nrun one\t1.5\t\t-2e-21\n\t3\tnan\t4\n",
           "a b c x f_peak\nu v w 1.5 -2e-21\nu v w 3 4\n",
       }) {
    const absl::StatusOr<std::vector<double>> values = read_xy(text);
    ASSERT_TRUE(values.ok()) << text << values.status();
    EXPECT_THAT(*values, ElementsAre(1.5, -2e-21, 3, 4)) << text;
  }
}

TEST(TextTable, NamesTheLineAndTheFault) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "t.txt: found no rows of numbers"},
           {"x f_peak\n", "t.txt: found no rows of numbers"},
           {"1 2\n", "t.txt:1: expected a header"},
           {"x y\n1 2\n", "t.txt: the header has no column 'f_peak'"},
           {"x f_peak X\n1 2 3\n", "more than one column is headed 'x'"},
           {"x f_peak\n\n1 oops\n3 4\n", "t.txt:3: found 'oops' in column 2, expected a number"},
           {"x f_peak\r1 2\r3 4e\r", "t.txt:3: found '4e'"},
           {"x f_peak\n1 2\n# a\n3 NaN\n", "t.txt:4: found 'NaN' in column 2, expected a finite"},
           {"x f_peak\n1 2\n3 1e999\n", "t.txt:3: found '1e999'"},
           {"x,f_peak\n1,2\n,4\n", "t.txt:3: found nothing in column 1"},
           {"x,f_peak\n1,2\n#N/A,4\n", "t.txt:3: found '#N/A'"},
           {"x f_peak\n1 2\n3\n", "t.txt:3: found 1 cells in '3', expected 2"},
           {"x f_peak\n1 2\n3 4 5\n", "t.txt:3: found 3 cells"},
           {"x,f_peak\n1,5,2,5\n", "t.txt:2: this row has 4 cells"},
           {"x,f_peak\n1,2\n1,5,2\n", "t.txt:3: found 3 cells"},
           {"x;f_peak\n1;2\n3;2,500\n", "t.txt:3: the mark in '2,500' may part decimals or thou"},
           {"x;f_peak\n1,5;2.500\n", "t.txt:2: the mark in '2.500'"},
           {"x;f_peak\n1.5;2,500\n", "t.txt:2: the mark in '2,500'"},
       }) {
    EXPECT_THAT(refusal(read_xy(text)), HasSubstr(message)) << text;
  }
}

TEST(TextTable, TimesKeepEveryDigit) {
  const std::vector<detector::GpsTime> times =
      *TextTable::parse(
           "1187008881.000000001 0\n1.187008881937500001D+09 0\n+0011870088815e-1 0\n"
           "999999999.9999999999 0\n1e9 0\n-0.25 0\n",
           "t")
           ->times(0);
  const detector::GpsTime whole = {1187008881};
  EXPECT_EQ(times[0] - whole, 1e-9);
  EXPECT_EQ(times[1] - whole, 0.937500001);
  EXPECT_EQ(times[2] - whole, 0.5);
  EXPECT_NEAR(times[3] - times[4], -1e-10, 1e-15);
  EXPECT_EQ(times[4].epoch_s, 1000000000);
  EXPECT_EQ(times[5].seconds(), -0.25);
  EXPECT_THAT(refusal(TextTable::parse("1e30 0", "t")->times(0)), HasSubstr("a time in seconds"));
}

TEST(TextTable, RefusesFilesThatAreNoTextOrTooLarge) {
  const testing::ScratchFolder folder;
  EXPECT_THAT(refusal(TextTable::read(folder.path("absent"))), HasSubstr("absent: cannot be read"));
  EXPECT_THAT(refusal(TextTable::read(folder.path())), HasSubstr("directory"));
  EXPECT_THAT(refusal(TextTable::read(folder.write("wide", {'1', 0, '\n', 0}))),
              HasSubstr("UTF-16"));
  EXPECT_THAT(refusal(read_text(folder.write("long", "1 2 3"), 4)), HasSubstr("over the limit"));
  EXPECT_THAT(refusal(read_xy("1" + std::string(kMaxColumns, ',') + "1")),
              HasSubstr("10000 columns"));
}

TEST(TextTable, AnyTextIsReadWholeOrRefused) {
  constexpr std::string_view kAlphabet = "0112359..,,;;  \t\n\n\r\"'#+-eDx";
  Random random({3}, Purpose::kTest);
  int read = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::string text(random.below(24), ' ');
    for (char& c : text) c = kAlphabet[random.below(kAlphabet.size())];
    const absl::StatusOr<TextTable> table = TextTable::parse(text, "t");
    if (!table.ok()) continue;
    const absl::StatusOr<std::vector<detector::GpsTime>> times = table->times(0);
    if (!times.ok()) continue;
    ++read;
    const std::vector<double> numbers = *table->numbers({0});
    ASSERT_EQ(numbers.size(), table->row_count());
    for (size_t i = 0; i < numbers.size(); ++i)
      ASSERT_NEAR((*times)[i].seconds(), numbers[i], 1e-5) << text;
  }
  EXPECT_GT(read, 500);
}

}  // namespace
}  // namespace knell::io
