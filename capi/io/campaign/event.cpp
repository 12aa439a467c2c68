#include "capi/io/campaign/event.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <sys/mman.h>

#include <cerrno>

#include "capi/io/files.hpp"
#include "lib/postmerger/oscillator.hpp"

namespace knell::io {

using capi::concat;
using postmerger::kMergerTimeName;

namespace {

/// Files that have paths, for the readers, but live in memory and vanish with the process.
class MemoryFolder {
 public:
  explicit MemoryFolder(Span<const File> files) {
    for (const File& file : files) {
      const Descriptor& descriptor =
          files_.try_emplace(file.name, memfd_create("knell", MFD_CLOEXEC)).first->second;
      if (*descriptor < 0 || !write_all(*descriptor, file.bytes)) {
        throw std::system_error(errno, std::generic_category(), "cannot hold the simulated data");
      }
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return files_.contains(name); }
  [[nodiscard]] std::string path_of(const std::string& name) const {
    return concat("/proc/self/fd/", *files_.at(name));
  }

  /// The paths depend on what other threads have open, and a record must not.
  [[nodiscard]] std::string with_names(const std::string& message) const {
    std::map<std::string, std::string> names;
    for (const auto& [name, descriptor] : files_) names[path_of(name)] = name;
    return absl::StrReplaceAll(message, names);
  }

 private:
  std::map<std::string, Descriptor> files_;
};

/// A case may state the masses, and the tides, in one way alone. The study's way wins. An
/// inspiral's posterior also stands for what follows from them, or the fit would know the true
/// spectral type.
std::string without_restated(const std::string& case_text, const CaseTable& source) {
  std::vector<std::string> lines = absl::StrSplit(case_text, '\n');
  const auto drop = [&](capi::Names keys) {
    std::erase_if(lines, [&](const std::string& line) {
      return capi::find_name(line.substr(0, line.find(' ')), keys).has_value();
    });
  };
  const bool has_posterior = source.has("inspiral_posterior");
  if (has_posterior) drop({"radius", "spectral_type"});
  using Keys = std::array<std::string_view, 3>;
  for (const Keys& keys :
       {Keys{"chirp_mass", "mass_1", "mass_2"}, Keys{"lambda_tilde", "lambda_1", "lambda_2"}}) {
    const auto is_stated = [&](std::string_view key) { return source.has(key); };
    if (has_posterior || std::ranges::any_of(keys, is_stated)) drop(keys);
  }
  return capi::join(lines, "\n");
}

double geocent_time_s(const CaseTable& top) { return top.table("source").number("geocent_time"); }

void read_truth(const std::string& path, Event& event) {
  const CaseTable truth = CaseTable::read(path);
  event.snr = truth.number("snr");
  const CaseTable parameters = truth.table("parameters");
  for (const std::string& name : parameters.keys()) event.truths[name] = parameters.number(name);
}

}  // namespace

Event make_event(const Study& study, const Simulator& source, const EventRequest& request,
                 const std::function<void(const std::string&)>& on_input) {
  const SimulatedCase simulated =
      within(study.path + (source.label.empty() ? "" : ": " + source.label),
             [&] { return source.simulate(request); });
  const MemoryFolder folder(simulated.files);
  const auto locate = [&](const std::string& name) {
    if (folder.has(name)) return folder.path_of(name);
    std::string path = study.inputs.locate(name);
    if (on_input) on_input(path);
    return path;
  };
  const CaseTable stated_source = CaseTable::parse(study.text, study.path).table("source");
  // The study's own [sampler] seed, if it has one, lies over this.
  const std::string beneath = concat(without_restated(simulated.files.back().bytes, stated_source),
                                     "\n[sampler]\nseed = ", request.seed, "\n");
  const CaseTable top = CaseTable::parse(study.text, study.path, locate, beneath, kSimulationKey);
  try {
    Event event;
    event.analysis = std::make_shared<Case>(read_case(top));
    read_truth(folder.path_of("truth.toml"), event);
    if (event.snr > 0 && folder.has("signal.txt")) {
      event.signal = event.analysis->model->read_signal(folder.path_of("signal.txt")).values;
      if (std::ranges::count(event.analysis->parameters, kMergerTimeName, &Parameter::name) > 0) {
        event.truths[std::string(kMergerTimeName)] =
            geocent_time_s(CaseTable::parse(beneath, study.path)) - geocent_time_s(top);
      }
    }
    return event;
  } catch (const capi::Failure& failure) {
    const std::string which = source.label.empty() ? "" : concat(" (with ", source.label, ")");
    throw capi::Failure(failure.status(), folder.with_names(failure.what()) + which);
  }
}

}  // namespace knell::io
