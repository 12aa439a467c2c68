#pragma once

// What every model's simulation needs to write a case folder.

#include "capi/io/case.hpp"

namespace knell::io {

struct File {
  std::string name;
  std::string bytes;
};

/// What a simulation makes. The last file is the case.
struct SimulatedCase {
  std::vector<File> files;
  std::string report;  ///< For people to read.
};

inline constexpr std::string_view kTruthHeader =
    "# What was injected. A fit does not read this.\nformat_version = 1\n";

inline bool given(const char* text) { return text != nullptr && *text != '\0'; }

/// The items between commas or spaces, of `list` or, if it is not given, of `fallback`.
std::vector<std::string> split_list(const char* list, const char* fallback = "");

/// Applies a list of NAME=NUMBER to a point.
void set_parameters(const char* settings, Span<const Parameter> parameters, Span<double> point);

/// Refuses a signal so loud that rounding would spoil its likelihood.
void require_bearable(double snr);

/// "key = value" in TOML, or nothing if the value is not given.
std::string line(std::string_view key, double value);
std::string line(std::string_view key, std::string_view value);

/// These two give nothing for an empty point.
std::string truth_table(Span<const Parameter> parameters, Span<const double> point);
std::string warn_outside_priors(Span<const Parameter> parameters, Span<const double> point);

struct CopiedNoise {
  NoiseFile noise;
  std::string case_line;
};

/// Reads whichever file is given, and adds it to `files`, so that the case stands alone.
std::optional<CopiedNoise> copy_noise(const char* psd_path, const char* asd_path,
                                      std::vector<File>& files);

/// The last file is the case. It goes first and comes last, so that wherever this stops, the folder
/// holds the old case, the new one, or none.
void write_folder(const std::string& path, Span<const File> files, bool overwrite);

}  // namespace knell::io
