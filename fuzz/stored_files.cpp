// Fuzzes cases, studies and what knell stores. An input's first line names the kind of file, and
// the functions below say what the rest is. Checksums are repaired, so that a mutation reaches what
// lies behind them, and whatever loads is then used.

#include <algorithm>
#include <array>
#include <cstring>

#include "capi/io/campaign/journal.hpp"
#include "fuzz/forgery.hpp"
#include "fuzz/samples.hpp"
#include "lib/data/trained_flow.hpp"

namespace knell::fuzz {
namespace {

using capi::concat;

/// The TOML. With the option "fit", the fit takes its first steps.
void read_case(std::string_view option, std::string_view text) {
  if (!stays_in_folder(text)) return;
  write_file("fuzzed.toml", text);
  const auto analysis = try_make<knell_case>(knell_case_read, "fuzzed.toml");
  knell_sampler_options options = defaults(knell_sampler_options_init);
  if (!analysis || !attempt(knell_case_get_sampler_options, analysis.get(), &options)) return;
  // A case has a right to ask for gigabytes here.
  options.particles = options.effective_draws = 64;
  const auto fit =
      try_make<knell_sampler>(knell_case_create_sampler, analysis.get(), &options, nullptr);
  if (fit && option == "fit") take_steps(fit.get(), Fit::kPostmerger, 3);
}

/// The TOML. Reading it simulates an event, and reads that event's case and truth.
void read_study(std::string_view /*option*/, std::string_view text) {
  if (!stays_in_folder(text)) return;
  write_file("fuzzed.toml", text);
  try_make<knell_study>(knell_study_read, "fuzzed.toml", nullptr);
}

/// With the option "sealed", each line is the cells of the next fit. Otherwise it is the file.
void read_journal(std::string_view option, std::string_view text) {
  static const io::Study inside("ranks.toml", std::nullopt);
  static const auto study = make<knell_study>(knell_study_read, "ranks.toml", nullptr);
  try_make<knell_journal>(knell_journal_open, study.get(), "out", 0, 1);
  std::string journal = io::read_file("out/all.journal", KNELL_RECORD_SIZE);
  size_t fit = 0;
  for (const std::string_view cells : split(text, '\n')) {
    journal += io::seal_record(inside, fit++, cells) + "\n";
  }
  write_file("out/all.journal", option == "sealed" ? journal : text);
  try_make<knell_journal>(knell_journal_open, study.get(), "out", 1, 2);
  int64_t missing = 0, used = 0;
  std::array<char, 256> report{};
  attempt(knell_study_collect, study.get(), "out", 1, &missing, &used, report.data(),
          report.size());
}

/// Edits a word for each line, which is "SECTION INDEX VALUE", or else stands for some such edit.
std::string forged(const std::string& checkpoint, std::string_view edits) {
  Forgery forgery(checkpoint);
  for (const std::string_view line : split(edits, '\n')) forgery.edit(line);
  return forgery.sealed();
}

/// Edits of a fit's checkpoint. The option is two digits, for the Fit and the KNELL_PHASE_*.
void read_checkpoint(std::string_view option, std::string_view edits) {
  const auto fit = static_cast<Fit>(count_in(option) / 10 % kFitCount);
  const auto phase = static_cast<int64_t>(count_in(option) % 10 % (KNELL_PHASE_FINISHED + 1));
  resume(fit, forged(checkpoint_at(fit, phase), edits));
}

/// Edits of a trainer's checkpoint.
void read_trainer(std::string_view /*option*/, std::string_view edits) {
  resume_training(forged(trainer_checkpoint(), edits));
}

void use_flow(const knell_flow* flow, bool is_for_black_holes) {
  saved(knell_flow_save, flow);
  if (is_for_black_holes) {
    static const auto analysis = make<knell_case>(knell_case_read, "flow-only.toml");
    knell_sampler_options options = few_particles();
    options.method = KNELL_METHOD_FLOW_ONLY;
    options.flow = flow;
    const auto fit =
        try_make<knell_sampler>(knell_case_create_sampler, analysis.get(), &options, nullptr);
    if (fit) take_steps(fit.get(), Fit::kFlowOnly, 2);
    return;
  }
  int64_t parameter_count = 0;
  const Doubles data(get<int64_t>(knell_flow_get_shape, flow, &parameter_count), 0.5);
  Doubles draw(parameter_count);
  double log_density = 0;
  attempt(knell_flow_draw, flow, data.data(), data.size(), 1, draw.data(), draw.size(), nullptr);
  attempt(knell_flow_evaluate, flow, data.data(), data.size(), draw.data(), draw.size(),
          &log_density, 1, nullptr);
}

/// With no option, the JSON header. After its line come bytes that overwrite sound tensors. With
/// the option "mbhb", a part of the built-in flow's header and what replaces it. With "raw", a
/// file.
void read_weights(std::string_view option, std::string_view text) {
  const bool is_built_in = option == "mbhb";
  const std::string_view sound = is_built_in ? data::taiji_flow() : tiny_weights();
  std::uint64_t length = 0;
  std::memcpy(&length, sound.data(), sizeof(length));
  const auto [first, second] = cut(text, '\n');
  std::string header(is_built_in ? sound.substr(sizeof(length), length) : first);
  std::string tensors(sound.substr(sizeof(length) + length));
  if (!is_built_in) {
    tensors.replace(0, second.size(), second);
  } else if (const size_t at = header.find(first); at != std::string::npos) {
    header.replace(at, first.size(), cut(second, '\n').first);
  }
  length = header.size();
  const std::string_view prefix(reinterpret_cast<const char*>(&length), sizeof(length));
  const std::string bytes = option == "raw" ? std::string(text) : concat(prefix, header, tensors);
  const auto flow = try_make<knell_flow>(knell_flow_load, bytes.data(), bytes.size());
  if (flow) use_flow(flow.get(), is_built_in);
}

constexpr std::array<std::pair<std::string_view, void (*)(std::string_view, std::string_view)>, 6>
    kReaders = {{{"case", read_case},
                 {"study", read_study},
                 {"journal", read_journal},
                 {"checkpoint", read_checkpoint},
                 {"trainer", read_trainer},
                 {"weights", read_weights}}};

void read_input(std::string_view input) {
  const auto [heading, content] = cut(input, '\n');
  const auto [name, option] = cut(heading, ' ');
  for (const auto& [known, read] : kReaders) {
    if (name != known) continue;
    const InScratchFolder folder;
    write_sample_files();
    read(option, content);
  }
}

}  // namespace
}  // namespace knell::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  knell::fuzz::read_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
