#include "capi/io/campaign/waveform_list.hpp"

#include <absl/strings/str_replace.h>
#include <glob.h>

#include <filesystem>
#include <set>

#include "capi/io/case_folder.hpp"
#include "capi/io/text_cells.hpp"
#include "lib/postmerger/relations.hpp"

namespace knell::io {

namespace fs = std::filesystem;
using capi::concat;
using capi::given;
using capi::kNotGiven;
using capi::require;

namespace {

constexpr size_t kMaxWaveforms = 10'000;
constexpr size_t kMaxIndexBytes = 1 << 24;

using Cells = std::vector<std::string_view>;

/// A quantity of the binary, which may be stated for each star.
void fill_gap(const CaseTable& table, std::array<std::string_view, 3> keys,
              std::array<double*, 3> values) {
  if (std::ranges::any_of(values, [](const double* value) { return given(*value); })) return;
  for (size_t i = 0; i < keys.size(); ++i) *values[i] = table.number(keys[i], kNotGiven);
}

/// A table with a waveform in each row.
class Index {
 public:
  Index(std::string name, std::string path)
      : name_(std::move(name)),
        path_(std::move(path)),
        text_(checked(read_text(path_, kMaxIndexBytes))),
        lines_(text_) {
    while (!read_headings(lines_.next())) continue;
  }

  void add_to(std::vector<StudyWaveform>& waveforms) {
    const size_t count_before = waveforms.size();
    const char* counted_to = text_.c_str();
    std::ptrdiff_t number = 1;
    while (const auto line = lines_.next_uncommented()) {
      split_cells(*line, separator_, cells_);
      number += std::count(counted_to, line->data(), lines_.terminator());
      counted_to = line->data();
      waveforms.push_back(within(concat(path_, ":", number), [&] { return read_row(); }));
      require(waveforms.size() <= kMaxWaveforms, path_, ": expected at most ", kMaxWaveforms,
              " waveforms");
    }
    require(waveforms.size() > count_before, path_, ": it lists no waveform");
  }

 private:
  /// False for a title or a comment.
  bool read_headings(std::optional<std::string_view> line) {
    require(line.has_value(), path_, ": expected a heading row with the column 'file'");
    line->remove_prefix(std::min(line->find_first_not_of("#% "), line->size()));
    for (const char separator : {',', ';', '\t', ' '}) {
      separator_ = separator;
      split_cells(*line, separator, cells_);
      headings_.clear();
      for (const std::string_view cell : cells_) headings_.push_back(plain_heading(cell));
      std::ranges::replace(headings_, std::string("radius_km"), std::string("radius"));
      // Prose may hold the word too, but blanks part it into no other heading.
      const bool is_prose = separator == ' ' && std::ranges::none_of(headings_, is_known);
      if (std::ranges::count(headings_, "file") == 1 && !is_prose) return true;
    }
    return false;
  }

  static bool is_known(const std::string& heading) {
    return heading == "label" || capi::find_name(heading, kWaveformKeys);
  }

  [[nodiscard]] std::string text(std::string_view heading) const {
    const size_t column = std::ranges::find(headings_, heading) - headings_.begin();
    if (column == headings_.size() || column >= cells_.size()) return "";
    return absl::StrReplaceAll(std::string(cells_[column]), {{"\"\"", "\""}});
  }

  [[nodiscard]] double number(std::string_view heading) const {
    const std::string cell = text(heading);
    if (cell.empty() || cell == "NA") return kNotGiven;
    const std::optional<double> value = parse_number(cell);
    require(value.has_value(), heading, " is ", excerpt(cell), "; expected a number");
    return *value;
  }

  [[nodiscard]] StudyWaveform read_row() const {
    for (size_t column = headings_.size(); column < cells_.size(); ++column) {
      require(cells_[column].empty(), "it has more cells than the ", headings_.size(), " headings");
    }
    require(separator_ != ' ' || cells_.size() == headings_.size(),
            "a cell is missing; with blanks between cells, write NA for an unknown number");
    require(!text("file").empty(), "the file is missing");
    StudyWaveform waveform = {text("label").empty() ? text("file") : text("label"),
                              fs::path(name_).parent_path() / text("file"), text("format"),
                              number("total_mass")};
    knell_binary& binary = waveform.binary;
    binary.mass_1_msun = number("mass_1");
    binary.mass_2_msun = number("mass_2");
    binary.lambda_1 = number("lambda_1");
    binary.lambda_2 = number("lambda_2");
    if (!given(binary.mass_1_msun)) binary.chirp_mass_msun = number("chirp_mass");
    if (!given(binary.lambda_1)) binary.lambda_tilde = number("lambda_tilde");
    binary.radius_km = number("radius");
    if (const std::string type = text("spectral_type"); !type.empty()) {
      binary.spectral_type = static_cast<int64_t>(
          capi::index_of_name("spectral type", type, postmerger::kSpectralTypeNames));
    }
    return waveform;
  }

  std::string name_;  ///< As the study writes it.
  std::string path_, text_;
  Lines lines_;
  char separator_ = ',';
  std::vector<std::string> headings_;
  Cells cells_;
};

/// Written as the pattern is, in the order of their bytes. A file's own name is no pattern.
std::vector<std::string> matches_of(const std::string& pattern, const StudyInputs& inputs) {
  if (std::error_code ignored; fs::exists(inputs.locate(pattern), ignored)) return {pattern};
  const std::string folder = fs::path(pattern).is_absolute() ? "" : inputs.locate("");
  const std::string literal_folder =
      absl::StrReplaceAll(folder, {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}});
  glob_t found = {};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> release(&found, globfree);
  const int status = glob((literal_folder + pattern).c_str(), GLOB_NOSORT, nullptr, &found);
  require(status == 0, "no file matches ", folder, pattern);
  std::vector<std::string> paths(found.gl_pathc);
  for (size_t i = 0; i < paths.size(); ++i) paths[i] = found.gl_pathv[i] + folder.size();
  std::ranges::sort(paths);
  return paths;
}

StudyWaveform read_waveform(const CaseTable& table) {
  std::vector<std::string_view> keys = {"file", "label"};
  keys.insert(keys.end(), kWaveformKeys.begin(), kWaveformKeys.end());
  table.allow(keys);
  StudyWaveform waveform;
  waveform.path = table.text("file");
  waveform.label = table.text("label", waveform.path);
  fill_gaps(table, waveform);
  return waveform;
}

}  // namespace

void fill_gaps(const CaseTable& table, StudyWaveform& waveform) {
  knell_binary& binary = waveform.binary;
  if (waveform.format.empty()) waveform.format = table.text("format", "");
  if (!given(waveform.total_mass_msun)) {
    waveform.total_mass_msun = table.number("total_mass", kNotGiven);
  }
  fill_gap(table, {"chirp_mass", "mass_1", "mass_2"},
           {&binary.chirp_mass_msun, &binary.mass_1_msun, &binary.mass_2_msun});
  fill_gap(table, {"lambda_tilde", "lambda_1", "lambda_2"},
           {&binary.lambda_tilde, &binary.lambda_1, &binary.lambda_2});
  if (!given(binary.radius_km)) binary.radius_km = table.number("radius", kNotGiven);
  if (binary.spectral_type == KNELL_SPECTRAL_TYPE_DERIVE && table.has("spectral_type")) {
    binary.spectral_type = table.choice("spectral_type", postmerger::kSpectralTypeNames, 0);
  }
}

std::vector<StudyWaveform> list_waveforms(const CaseTable& simulation, StudyInputs& inputs) {
  std::vector<StudyWaveform> waveforms;
  if (simulation.has("index")) {
    const std::string name = simulation.text("index");
    inputs.watch(inputs.locate(name));
    within(simulation.where("index"), [&] { Index(name, inputs.locate(name)).add_to(waveforms); });
  }
  if (simulation.has("waveforms")) {
    for (const std::string& pattern : simulation.texts("waveforms", {""})) {
      const auto paths =
          within(simulation.where("waveforms"), [&] { return matches_of(pattern, inputs); });
      for (const std::string& path : paths) waveforms.push_back({path, path, ""});
    }
  }
  if (simulation.has("waveform")) {
    for (const CaseTable& table : simulation.tables("waveform")) {
      waveforms.push_back(read_waveform(table));
    }
  }
  require(waveforms.size() <= kMaxWaveforms, simulation.where(), " has ", waveforms.size(),
          " waveforms; expected at most ", kMaxWaveforms);

  std::set<std::string> labels;
  for (StudyWaveform& waveform : waveforms) {
    require(!waveform.path.empty(), simulation.where(), ": a waveform's path is empty");
    require(labels.insert(waveform.label).second, simulation.where(), ": ",
            toml_string(waveform.label), " is there twice; drop one, or give it another label");
    waveform.path = inputs.locate(waveform.path);
    inputs.add_text(waveform.label);
    inputs.watch(waveform.path);
    inputs.watch(fs::path(waveform.path).replace_filename("metadata.txt"));
  }
  return waveforms;
}

}  // namespace knell::io
