#include "capi/io/campaign/study.hpp"

#include <filesystem>

#include "capi/io/campaign/event.hpp"
#include "capi/io/files.hpp"
#include "lib/math/prior.hpp"
#include "lib/math/random.hpp"
#include "lib/postmerger/oscillator.hpp"

namespace knell::io {

using capi::given;
using capi::require;
using postmerger::kMergerTimeName;

namespace {

/// Indexed like kModelNames.
constexpr std::array kSimulatorReaders = {read_postmerger_simulators, read_mbhb_simulators};

/// A spreadsheet keeps every digit of a seed of this size.
constexpr int kSeedBits = 48;

std::vector<double> read_snrs(const CaseTable& simulation) {
  if (!simulation.has("snr")) return {capi::kNotGiven};
  std::vector<double> snrs = simulation.numbers("snr");
  for (const double snr : snrs) {
    require(snr >= 0, simulation.where("snr"), " has ", snr, "; expected 0 or more");
    within(simulation.where("snr"), [&] { require_bearable(snr); });
  }
  std::vector<double> sorted = snrs;
  std::ranges::sort(sorted);
  require(std::ranges::adjacent_find(sorted) == sorted.end(), simulation.where("snr"),
          " has a value twice; raise the number of draws instead");
  return snrs;
}

size_t read_draw_count(const CaseTable& simulation) {
  require(!simulation.has("noise_draws") || !simulation.has("prior_draws"),
          simulation.where("noise_draws"), ": each of the prior_draws has its own noise; give one");
  return simulation.integer(simulation.has("prior_draws") ? "prior_draws" : "noise_draws", 1, 1);
}

/// The case's free parameters, and the derived quantities that have a median.
std::vector<std::string> quantities_of(const Case& analysis) {
  std::vector<std::string> names;
  for (const Parameter& parameter : analysis.parameters) {
    if (!parameter.fixed()) names.push_back(parameter.name);
  }
  for (const Derived& derived : analysis.derived) {
    if (!derived.is_label) names.push_back(derived.name);
  }
  return names;
}

/// Makes an event and its sampler, to find bad input before any fit and to learn the case's form.
void try_source(const Simulator& source, const CaseTable& simulation, Study& study) {
  // With a signal, the truth names the parameters that a simulation can set.
  const double loudest = std::ranges::max(study.snrs);
  const EventRequest request = {.snr = loudest == 0 ? 1 : loudest, .is_trial = true};
  const Event event = make_event(study, source, request,
                                 [&](const std::string& path) { study.inputs.watch(path); });
  const Case& analysis = *event.analysis;
  if (&source != &study.sources.front()) return;

  within(study.path, [&] {
    return analysis.model->create_sampler(priors_of(analysis), &fit_options_of(analysis), nullptr);
  });
  study.label = analysis.label;
  study.quantities = quantities_of(analysis);
  if (!simulation.has("prior_draws")) return;
  require(source.label.empty() && !event.truths.empty(), simulation.where("prior_draws"),
          " draws a model's parameters; for waveforms, use noise_draws");
  study.has_uniform_ranks =
      !simulation.has("snr") && !simulation.has("set") && !simulation.flag("zero_noise");
  for (const Parameter& parameter : analysis.parameters) {
    if (parameter.name != kMergerTimeName && event.truths.contains(parameter.name)) {
      study.drawn.push_back(parameter);
    } else if (!parameter.fixed()) {
      study.has_uniform_ranks = false;
    }
  }
}

double draw_from(const knell_prior& prior, Random& random) {
  const Prior distribution = {static_cast<Prior::Kind>(prior.kind), prior.minimum, prior.maximum,
                              prior.mean, prior.sigma};
  return distribution.value_at(random.normal());
}

}  // namespace

Study::Study(const std::string& study_path, const std::optional<std::string>& input_folder)
    : path(study_path),
      text(read_file(path, CaseTable::kMaxBytes)),
      inputs(input_folder.value_or(std::filesystem::path(path).parent_path())) {
  const CaseTable top = CaseTable::parse(text, path);
  if (!top.has(kSimulationKey)) {
    top.allow({"model", "label", kSimulationKey, "source", "prior", "data", "detector", "sampler"});
    capi::refuse(path, ": a study needs a [simulation] table, with noise_draws or prior_draws");
  }
  inputs.add_text(top.canonical_text());
  const int64_t model_index = top.choice("model", kModelNames, 0);
  model = kModelNames[model_index];
  sources = kSimulatorReaders[model_index](top, inputs);

  const CaseTable simulation = top.table(kSimulationKey);
  snrs = read_snrs(simulation);
  draw_count = read_draw_count(simulation);
  require(!simulation.has("prior_draws") || !top.table("source").has("inspiral_posterior"),
          simulation.where("prior_draws"),
          " cannot draw from an inspiral's posterior; use noise_draws, or state exact values");
  seed = simulation.integer("seed", 0, 1);
  require(draw_count <= kMaxFits && fit_count() <= kMaxFits, simulation.where(), ": ",
          sources.size(), " source(s) x ", snrs.size(), " SNR(s) x ", draw_count,
          " draws are too many; expected at most ", kMaxFits, " fits");
  for (const Simulator& source : sources) try_source(source, simulation, *this);
  inputs.finish();
}

FitPlace Study::place_of(size_t fit) const {
  // A source's own draws take iteration 0.
  Random random({seed, 1}, Purpose::kSimulatedSource, fit);
  return {fit / draw_count / snrs.size(), fit / draw_count % snrs.size(), fit % draw_count,
          random.bits() >> (64 - kSeedBits)};
}

EventRequest Study::request_for(const FitPlace& place) const {
  EventRequest request = {.seed = place.seed, .snr = snrs[place.snr]};
  // The stream of `knell simulate --draw`, which therefore remakes a source of the default priors.
  Random random({place.seed}, Purpose::kSimulatedSource);
  for (const auto& [name, prior] : drawn) {
    const double value = draw_from(prior, random);
    if (given(request.snr) && name == "luminosity_distance") continue;
    request.drawn_parameters += capi::concat(name, "=", value, ",");
  }
  return request;
}

}  // namespace knell::io
