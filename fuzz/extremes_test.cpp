// Files whose faults are beyond the fuzzers' few kilobytes, or that are wrong without a crash.

#include <gmock/gmock.h>

#include <bit>
#include <ctime>

#include "capi/io/campaign/journal.hpp"
#include "capi/io/campaign/waveform_list.hpp"
#include "capi/io/inspiral_file.hpp"
#include "capi/io/noise_file.hpp"
#include "capi/io/strain_file.hpp"
#include "capi/io/tdi_series_file.hpp"
#include "capi/io/waveform_file.hpp"
#include "fuzz/samples.hpp"

namespace knell::fuzz {
namespace {

using capi::concat;
using ::testing::HasSubstr;

std::string times(size_t count, std::string_view text) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

/// A safetensors file of one tensor.
std::string weights_with(std::string_view shape, std::string_view offsets) {
  const std::string header =
      concat(R"({"a":{"dtype":"F32","data_offsets":)", offsets, R"(,"shape":)", shape, "}}");
  const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{header.size()});
  return std::string(length.begin(), length.end()) + header + "four";
}

class Extremes : public ::testing::Test {
 protected:
  Extremes() { write_sample_files(); }

  /// The message of a reader's refusal of `text`, which must come in a time that fits its length.
  static std::string refusal(const std::string& text, absl::FunctionRef<void()> read) {
    write_file("out/file", text);
    const std::clock_t start = std::clock();
    knell_error error;
    EXPECT_EQ(capi::guard(&error, read), KNELL_INVALID_INPUT) << error.message;
    EXPECT_LT(std::clock() - start, 5 * CLOCKS_PER_SEC);
    return error.message;
  }

  static void read_inspiral() { io::read_inspiral_file("out/file", std::nullopt, 0); }
  static void read_case() { get<knell_case*>(knell_case_read, "out/file"); }
  static void read_flow() { get<knell_flow*>(knell_flow_read, "out/file"); }

  /// Of a journal with this record.
  static std::string refusal_of_record(const std::string& cells) {
    const auto study = make<knell_study>(knell_study_read, "study.toml", nullptr);
    std::filesystem::remove("out/all.journal");
    call(knell_journal_add, make<knell_journal>(knell_journal_open, study.get(), "out", 0, 1).get(),
         io::seal_record(io::Study("study.toml", std::nullopt), 0, cells).c_str());
    int64_t missing = 0, used = 0;
    return refusal(
        "", [&] { call(knell_study_collect, study.get(), "out", 1, &missing, &used, nullptr, 0); });
  }

 private:
  InScratchFolder folder_;
};

TEST_F(Extremes, NoDepthOfNestingOverflowsTheStack) {
  const std::string lists = times(400'000, "[") + times(400'000, "]");
  const std::string keys = R"(,"b":1,"c":2,"d":3,"e":4})";
  EXPECT_THAT(refusal(R"({"a":)" + lists + keys, read_inspiral), HasSubstr("levels deep"));
  EXPECT_THAT(refusal_of_record(R"({"a":)" + lists.substr(370'000, 60'000) + keys),
              HasSubstr("the record of fit 0"));

  EXPECT_THAT(refusal(weights_with(lists, "[0,0]"), read_flow), HasSubstr("header is damaged"));

  const std::string key = times(990, "a.") + "a = ";
  EXPECT_THAT(refusal(times(120, key + "[\n{") + "a = 1" + times(120, "}]"), read_case),
              HasSubstr("dots"));
  EXPECT_THAT(refusal(times(240, key + "{ b = '''\n''', ") + "a = 1" + times(240, "}"), read_case),
              HasSubstr("dots"));
}

TEST_F(Extremes, NoReaderTakesQuadraticTime) {
  for (const char* cell : {"NaN,", "{},", R"({"a":[{},NaN]},)"}) {
    const std::string column = concat("[", times(150'000, cell), "1]");
    EXPECT_THAT(refusal(concat(R"({"posterior_samples":{"mc":)", column, "}}"), read_inspiral),
                HasSubstr("found no tides"));
  }
  std::string keys = "{", index = times(60'000, "#" + times(99, " ") + "\n") + "file\n";
  for (int i = 0; i < 200'000; ++i) keys += concat('"' + std::to_string(i), R"(":1,)");
  EXPECT_THAT(refusal(keys, read_inspiral), HasSubstr("top-level keys"));
  const auto read_index = [] {
    io::StudyInputs inputs("out");
    io::list_waveforms(io::CaseTable::parse("index = 'file'", "study"), inputs);
  };
  EXPECT_THAT(refusal(index + times(9'999, "a\n") + "a,b\n", read_index), HasSubstr(":70001:"));
}

TEST_F(Extremes, AFiniteNumberThatOverflowsInOtherUnitsIsRefused) {
  const auto read_asd = [] { io::checked(io::read_noise_file("out/file", io::NoiseKind::kAsd)); };
  for (const char* density : {"1e200", "1e-200"}) {
    EXPECT_THAT(refusal(concat("1 1e-23\n2 ", density, "\n3 1e-23\n"), read_asd),
                HasSubstr("too large or too small"));
  }
  const auto read_series = [] { io::checked(io::read_tdi_series_file("out/file", std::nullopt)); };
  const auto read_strain = [] { io::checked(io::read_strain_file("out/file", {{0, 0}, 1, 3})); };
  EXPECT_THAT(refusal("0 0 1\n5e-324 2 1\n", read_series), HasSubstr("too close"));
  EXPECT_THAT(refusal("0 0\n5e-324 2\n", read_strain), HasSubstr("too close"));
  using enum io::WaveformFormat;
  for (const auto& [text, options] :
       std::initializer_list<std::pair<const char*, io::WaveformOptions>>{
           {"0 1e308 0 0 -1e308 0 0\n1 0 1 0 0 0 0\n", {kQuadrupole}},
           {"0 1 0 0 -1 0 0\n1e-320 0 1 0 0 0 0\n", {kQuadrupole}},
           {"0 0.1 0\n1e300 0 0.1\n", {kCoreText, 1e300}}}) {
    const io::WaveformOptions& format = options;
    EXPECT_THAT(refusal(text, [&] { io::checked(io::read_waveform_file("out/file", format)); }),
                HasSubstr("too large or too small"));
  }
}

TEST_F(Extremes, AWeightsHeaderHasWholeNumbersAlone) {
  EXPECT_THAT(refusal(weights_with("[1]", "[0,4]"), read_flow), HasSubstr("not the weights"));
  for (const char* list : {"[0,1e100]", "[0,4.5]", "[-1,4]", "[0,true]", "4"}) {
    for (const std::string& file : {weights_with(list, "[0,4]"), weights_with("[1]", list)}) {
      EXPECT_THAT(refusal(file, read_flow), HasSubstr("not a list of counts")) << list;
    }
  }
}

TEST_F(Extremes, AnyOfARecordsNumbersMayBeMissing) {
  const auto study = make<knell_study>(knell_study_read, "ranks.toml", nullptr);
  const io::Study inside("ranks.toml", std::nullopt);
  for (const char* name : {"none", "injected_snr", "f_peak_true", "f_peak_median", "f_peak_sigma",
                           "f_peak_error", "f_peak_rank"}) {
    const std::string folder = concat("out/", name);
    const std::string cells =
        concat(R"({"status":"converged","message":"","cpu_seconds":1,")", name, R"(":0.5})");
    const auto journal = make<knell_journal>(knell_journal_open, study.get(), folder.c_str(), 0, 1);
    call(knell_journal_add, journal.get(), io::seal_record(inside, 0, cells).c_str());
    int64_t missing = 0, used = 0;
    call(knell_study_collect, study.get(), folder.c_str(), 1, &missing, &used, nullptr, 0);
    EXPECT_EQ(used, 1) << name;
  }
}

TEST_F(Extremes, ARecordThatIsSealedButMalformedIsBadInput) {
  for (const char* cells : {"", "{", "[1]", "{}", R"({"status":1,"message":"","cpu_seconds":1})",
                            R"({"status":"failed","cpu_seconds":1})",
                            R"({"status":"failed","message":"","cpu_seconds":"1"})"}) {
    EXPECT_THAT(refusal_of_record(cells), HasSubstr("the record of fit 0")) << cells;
  }
}

}  // namespace
}  // namespace knell::fuzz
