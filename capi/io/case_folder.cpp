#include "capi/io/case_folder.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>

#include <filesystem>
#include <list>

#include "capi/io/folder_stand_in.hpp"
#include "capi/io/text_table.hpp"

namespace knell::io {

namespace fs = std::filesystem;
using capi::concat;
using capi::given;
using capi::require;

std::vector<std::string> split_list(const char* list, const char* fallback) {
  return absl::StrSplit(given(list) ? list : fallback, absl::ByAnyChar(", \n"), absl::SkipEmpty());
}

void set_parameters(const char* settings, Span<const Parameter> parameters, Span<double> point) {
  std::vector<std::string_view> names;
  for (const Parameter& parameter : parameters) names.emplace_back(parameter.name);
  for (const std::string& setting : split_list(settings)) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(setting, absl::MaxSplits('=', 1));
    const size_t index = capi::index_of_name("parameter", parts.first, names);
    double value = 0;
    require(absl::SimpleAtod(parts.second, &value) && std::isfinite(value), "'", setting,
            "': expected NAME=NUMBER, with no spaces");
    point[index] = value;
  }
}

void require_bearable(double snr) {
  constexpr double kMaxSnr = 1e6;
  require(snr <= kMaxSnr, "the signal is too loud: its SNR is ", snr, "; expected at most ",
          kMaxSnr, ", so lower the amplitudes or the SNR, or raise the distance");
}

std::string line(std::string_view key, double value) {
  if (!given(value)) return "";
  const std::string digits = concat(value);
  return concat(key, " = ", digits, digits.find_first_of(".e") == digits.npos ? ".0\n" : "\n");
}

std::string line(std::string_view key, std::string_view value) {
  return concat(key, " = ", toml_string(value), "\n");
}

std::string truth_table(Span<const Parameter> parameters, Span<const double> point) {
  std::string text = point.empty() ? "" : "\n[parameters]\n";
  for (size_t k = 0; k < point.size(); ++k) text += line(parameters[k].name, point[k]);
  return text;
}

std::string warn_outside_priors(Span<const Parameter> parameters, Span<const double> point) {
  std::string text;
  for (size_t k = 0; k < point.size(); ++k) {
    const auto& [name, prior] = parameters[k];
    if (prior.kind == KNELL_PRIOR_PERIODIC) continue;
    if (point[k] >= prior.minimum && point[k] <= prior.maximum) continue;
    absl::StrAppendFormat(
        &text, "warning: %s is %g, outside its prior of %g to %g; widen that in the case\n", name,
        point[k], prior.minimum, prior.maximum);
  }
  return text;
}

std::optional<CopiedNoise> copy_noise(const char* psd_path, const char* asd_path,
                                      std::vector<File>& files) {
  const bool has_psd = given(psd_path);
  if (!has_psd && !given(asd_path)) return std::nullopt;
  require(!(has_psd && given(asd_path)), "give only one of a PSD file and an ASD file");
  const char* const path = has_psd ? psd_path : asd_path;
  NoiseFile noise = checked(read_noise_file(path, has_psd ? NoiseKind::kPsd : NoiseKind::kAsd));
  files.push_back({has_psd ? "psd.txt" : "asd.txt", read_file(path, TextTable::kMaxBytes)});
  return CopiedNoise{std::move(noise), line(has_psd ? "psd_file" : "asd_file", files.back().name)};
}

void write_folder(const std::string& path, Span<const File> files, bool overwrite) {
  const fs::path folder = path;
  make_folder(path);
  const auto is_litter = [](const fs::directory_entry& entry) {
    return is_temporary_name(entry.path().filename().string());
  };
  require(overwrite || std::ranges::all_of(fs::directory_iterator(folder), is_litter), path,
          ": the folder is not empty; choose another, or allow overwriting (--force)");
  std::list<AtomicFile> staged;
  for (const File& file : files) staged.emplace_back(folder / file.name).write(file.bytes);
  for (AtomicFile& file : staged) file.flush();

  FolderStandIn stand_in(path);
  // Where there is no stand-in, the last file at least shows whether the folder is whole.
  staged.back().remove_earlier();
  for (AtomicFile& file : staged) file.commit();
  stand_in.step_down();
}

}  // namespace knell::io
