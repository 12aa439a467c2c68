#include "capi/io/campaign/event.hpp"

#include <absl/strings/str_replace.h>
#include <sys/mman.h>

#include <cerrno>

#include "capi/io/files.hpp"

namespace knell::io {

using capi::concat;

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
  // The study's own [sampler] seed, if it has one, lies over this.
  const std::string beneath =
      concat(simulated.files.back().bytes, "\n[sampler]\nseed = ", request.seed, "\n");
  const CaseTable top = CaseTable::parse(study.text, study.path, locate, beneath, kSimulationKey);
  try {
    Event event;
    event.analysis = std::make_shared<Case>(read_case(top));
    read_truth(folder.path_of("truth.toml"), event);
    if (event.snr > 0 && folder.has("signal.txt")) {
      event.signal = event.analysis->model->read_signal(folder.path_of("signal.txt")).values;
    }
    return event;
  } catch (const capi::Failure& failure) {
    const std::string which = source.label.empty() ? "" : concat(" (with ", source.label, ")");
    throw capi::Failure(failure.status(), folder.with_names(failure.what()) + which);
  }
}

}  // namespace knell::io
