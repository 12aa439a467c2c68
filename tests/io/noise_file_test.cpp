#include "capi/io/noise_file.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"

namespace knell::io {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refusal;
using enum NoiseKind;

absl::StatusOr<NoiseFile> read(const std::string& text, NoiseKind kind) {
  return read_noise_file(testing::ScratchFolder().write("noise.txt", text), kind);
}

TEST(NoiseFile, ReadsEitherKindAsAPsd) {
  for (const absl::StatusOr<NoiseFile>& file :
       {read("10 4e-46\n20 9e-48\n", kPsd), read("10 2e-23\n20 3e-24\n", kAsd),
        read("0 0\n5 inf\n10 4e-46\n20 9e-48\n30 inf\n", kPsd),
        read("psd,asd,f\n1,2e-23,10\n1,3e-24,20\n", kAsd)}) {
    ASSERT_TRUE(file.ok()) << file.status();
    EXPECT_THAT(file->frequency_hz, ElementsAre(10, 20));
    EXPECT_THAT(file->psd_per_hz, ElementsAre(DoubleEq(4e-46), DoubleEq(9e-48)));
  }
}

TEST(NoiseFile, RefusesTheOtherKind) {
  EXPECT_THAT(refusal(read("10 2e-23\n20 3e-24\n", kPsd)), HasSubstr("are those of an ASD"));
  EXPECT_THAT(refusal(read("1 1e-28\n10 4e-46\n20 9e-48\n", kAsd)), HasSubstr("those of a PSD"));
}

TEST(NoiseFile, NamesABadRow) {
  EXPECT_THAT(refusal(read("10 1e-46\n10 1e-46\n", kPsd)), HasSubstr(":2: found the frequency 10"));
  EXPECT_THAT(refusal(read("1 1e-46\n2 -1e-46\n3 1e-46", kPsd)),
              HasSubstr(":2: found the density"));
  EXPECT_THAT(refusal(read("1 1e-46\n2 0\n", kPsd)), HasSubstr("two or more rows"));
  EXPECT_THAT(refusal(read("1 1e-46 1e-46\n", kPsd)), HasSubstr("expected 2 (frequency, psd)"));
}

}  // namespace
}  // namespace knell::io
