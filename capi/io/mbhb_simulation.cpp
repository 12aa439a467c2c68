#include "capi/io/mbhb_simulation.hpp"

#include <absl/strings/str_format.h>

#include "capi/io/case_folder.hpp"
#include "capi/io/mbhb_case.hpp"
#include "capi/io/mbhb_times.hpp"
#include "lib/data/constants.hpp"
#include "lib/detector/band.hpp"
#include "lib/math/random.hpp"
#include "lib/mbhb/observation.hpp"
#include "lib/mbhb/priors.hpp"
#include "lib/mbhb/window.hpp"

namespace knell::io {

using capi::concat;
using capi::given;
using capi::length_of;
using capi::require;

namespace {

using data::kDayS;

constexpr size_t kDaysInYear = 365;
constexpr double kUsualMissionYears = 1;
constexpr std::string_view kPopulation = "population";

struct Source {
  mbhb::Point point;
  double reference_time_s;
};

/// Table 4 of arXiv:2407.07125.
constexpr Source kPaperSource = {
    {531067.4, 0.6355, 0.2930, 0.2726, 24.192, 0.5412, 47054.1, 0.8207, 0.0459, 3.3544, 1.5634},
    30 * kDayS};

Source draw_source(std::uint64_t seed) {
  Random random({seed}, Purpose::kSimulatedSource);
  Source source = {};
  for (size_t k = 0; k < source.point.size(); ++k) {
    source.point[k] = mbhb::kPaperPriors[k].value_at(random.normal());
  }
  source.reference_time_s = static_cast<double>(1 + random.below(kDaysInYear)) * kDayS;
  return source;
}

/// The data that are to be written.
class Record {
 public:
  /// `observatory` must outlive this.
  Record(const knell_observatory& observatory, const knell_tdi_layout& layout)
      : observatory_(observatory), layout_(layout) {
    capi::require_positive(layout.duration_s, "duration");
    capi::require_positive(layout.step_s, "the sample step");
    capi::require_within(layout.channel_count, 2, 3, "channel_count");
    require(!given(layout.time_origin_s), "a simulation's time origin is its start time");
    if (!given(layout.start_time_s)) {
      layout_.start_time_s =
          mbhb::default_start_time_s(observatory.reference_time_s, layout.duration_s, is_series());
    }
    row_count_ = is_series() ? count_samples() : place_bins();
    values_.resize(row_count_ * layout.channel_count * (is_series() ? 1 : 2));
  }

  [[nodiscard]] bool is_series() const { return layout_.domain == KNELL_DOMAIN_TIME; }
  [[nodiscard]] const knell_tdi_layout& layout() const { return layout_; }

  /// It refuses what a fit would refuse.
  [[nodiscard]] Owned<knell_mbhb> likelihood() const {
    return Owned<knell_mbhb>(get<knell_mbhb*>(knell_mbhb_create, &observatory_, &layout_,
                                              values_.data(), length_of(values_)));
  }

  /// An empty point leaves the signal out. A foreground replaces the Gaussian confusion noise.
  void simulate(Span<const double> point, const std::uint64_t* noise_seed,
                const knell_foreground* foreground) {
    knell_observatory observatory = observatory_;
    if (foreground != nullptr) observatory.confusion_years = 0;
    call(knell_mbhb_simulate, &observatory, &layout_, point.empty() ? nullptr : point.data(),
         length_of(point), noise_seed, values_.data(), length_of(values_));
    if (foreground == nullptr) return;
    call(knell_foreground_inject, foreground, &observatory, &layout_, values_.data(),
         length_of(values_));
  }

  [[nodiscard]] std::string text() const {
    const auto channel_count = static_cast<size_t>(layout_.channel_count);
    const size_t parts = is_series() ? 1 : 2;
    const Rows<const double> channels(values_.data(), channel_count, parts * row_count_);
    std::string text = !is_series()         ? "# frequency A_real A_imag E_real E_imag\n"
                       : channel_count == 2 ? "# time A E\n"
                                            : "# time X Y Z\n";
    for (size_t row = 0; row < row_count_; ++row) {
      capi::append(text, abscissa(static_cast<double>(row)));
      for (size_t cell = 0; cell < channel_count * parts; ++cell) {
        capi::append(text += ' ', channels[cell / parts][parts * row + cell % parts]);
      }
      text += '\n';
    }
    return text;
  }

 private:
  [[nodiscard]] double abscissa(double row) const {
    return is_series() ? layout_.start_time_s + row * layout_.step_s
                       : (static_cast<double>(layout_.first_bin) + row) / layout_.duration_s;
  }

  [[nodiscard]] size_t count_samples() const {
    const double count = std::ceil(layout_.duration_s / layout_.step_s - detector::kRoundingSlack);
    require(count >= 2, "the sample step is ", layout_.step_s, " s; expected far less than the ",
            "duration, ", layout_.duration_s, " s");
    require(count <= detector::kMaxSegmentSamples, "the duration is ", count,
            " sample steps; expected at most ", detector::kMaxSegmentSamples);
    return static_cast<size_t>(count);
  }

  /// Sets the first bin, and returns how many there are.
  size_t place_bins() {
    const auto stated_or = [](double value, double usual) { return given(value) ? value : usual; };
    const double minimum_hz = stated_or(layout_.minimum_frequency_hz, mbhb::kDefaultMinimumHz);
    const double maximum_hz = stated_or(layout_.maximum_frequency_hz, 1 / (2 * layout_.step_s));
    const double first = std::max(1.0, detector::first_bin_from(minimum_hz, layout_.duration_s));
    const double last = detector::last_bin_up_to(maximum_hz, layout_.duration_s);
    require(first < last && last <= mbhb::Observation::kMaxBinCount, "the band from ", minimum_hz,
            " to ", maximum_hz, " Hz runs from bin ", first, " to bin ", last,
            " of this duration; expected two or more bins, up to bin ",
            mbhb::Observation::kMaxBinCount,
            ", so change minimum_frequency, maximum_frequency, the duration or the sample step");
    layout_.first_bin = static_cast<int64_t>(first);
    return static_cast<size_t>(last - first + 1);
  }

  const knell_observatory& observatory_;
  knell_tdi_layout layout_;
  size_t row_count_ = 0;
  std::vector<double> values_;
};

/// Leaves out what has its default.
std::string case_text(const knell_observatory& observatory, const Record& record) {
  const auto unless_zero = [](std::string_view key, double value) {
    return value != 0 ? line(key, value) : "";
  };
  const knell_tdi_layout& layout = record.layout();
  std::string text = concat(
      line("model", "mbhb"), "\n[source]\n", line("reference_time", observatory.reference_time_s),
      "\n[prior]\n", line("preset", "paper"), "\n[data]\n", line("detector", observatory.mission),
      "tdi_generation = ", observatory.tdi_generation, "\n",
      line(record.is_series() ? "time_series" : "spectrum", "data.txt"),
      line("start_time", layout.start_time_s), line("duration", layout.duration_s),
      line("minimum_frequency", layout.minimum_frequency_hz),
      line("maximum_frequency", layout.maximum_frequency_hz),
      unless_zero("orbit_phase", observatory.orbit_phase_rad),
      unless_zero("rotation_phase", observatory.rotation_phase_rad),
      unless_zero("confusion_years", observatory.confusion_years));
  if (observatory.geometry != KNELL_GEOMETRY_DEFAULT) {
    text += line("geometry", kGeometryNames[observatory.geometry - 1]);
  }
  return text;
}

/// Moves the source to the distance that gives the SNR wanted, if one is. Returns its SNR.
double place_source(const knell_mbhb* likelihood, double wanted_snr, mbhb::Point& point) {
  double snr = 0;
  call(knell_mbhb_get_snr, likelihood, point.data(), length_of(point), &snr, 1, nullptr);
  if (!given(wanted_snr)) return snr;
  require(wanted_snr >= 0, "the SNR is ", wanted_snr, "; expected 0 or more");
  if (wanted_snr > 0) {
    require(snr > 0, "the data hold none of the signal, so no distance gives it that SNR");
    point[mbhb::kDistance] *= snr / wanted_snr;
    require(point[mbhb::kDistance] <= mbhb::kDomain[mbhb::kDistance].maximum, "the SNR is ",
            wanted_snr, ", which no distance makes it; 0 gives noise alone");
  }
  return wanted_snr;
}

std::string report(const knell_observatory& observatory, Span<const double> point, double snr) {
  const std::string where =
      absl::StrFormat("%s on day %.6g", observatory.mission, observatory.reference_time_s / kDayS);
  if (point.empty()) return "no signal in " + where + "\n";
  return absl::StrFormat("SNR %.1f in %s\nchirp mass %.6g, mass ratio %.3g, at %.6g Mpc\n", snr,
                         where, point[mbhb::kChirpMass], point[mbhb::kMassRatio],
                         point[mbhb::kDistance]);
}

/// Whether there is a confusion fit for the observatory's mission.
bool has_confusion_fit(knell_observatory observatory) {
  observatory.confusion_years = kUsualMissionYears;
  return knell_observatory_get_psd(&observatory, nullptr, 0, nullptr, 0, nullptr) == KNELL_OK;
}

/// Null if none is asked for.
Owned<knell_foreground> make_foreground(const knell_mbhb_simulation_options& options,
                                        const knell_observatory& observatory,
                                        const knell_tdi_layout& layout) {
  if (!given(options.foreground)) return nullptr;
  auto cover = defaults(knell_foreground_options_init);
  cover.start_time_s = layout.start_time_s;
  cover.duration_s = layout.duration_s;
  cover.mission_years =
      observatory.confusion_years != 0 ? observatory.confusion_years : kUsualMissionYears;
  Owned<knell_foreground> made(
      get<knell_foreground*>(knell_foreground_create, &observatory, &cover));
  if (options.foreground == kPopulation) {
    call(knell_foreground_add_population, made.get(), options.seed, options.population_size,
         nullptr);
  } else {
    call(knell_foreground_add_file, made.get(), options.foreground, nullptr);
  }
  call(knell_foreground_finish, made.get(), nullptr);
  return made;
}

std::string foreground_lines(const knell_mbhb_simulation_options& options) {
  if (!given(options.foreground)) return "";
  if (options.foreground != kPopulation) return line("foreground", options.foreground);
  return concat(line("foreground", kPopulation), line("population_seed", concat(options.seed)),
                "population_size = ", options.population_size, "\n");
}

std::string report_foreground(const knell_foreground* foreground,
                              const knell_observatory& observatory) {
  if (foreground == nullptr) return "";
  const auto info = get<knell_foreground_info>(knell_foreground_get_info, foreground);
  std::string text = concat("foreground of ", info.binary_count - info.resolved_count,
                            " Galactic binaries; ", info.resolved_count, " more are resolved\n");
  if (observatory.confusion_years != 0) return text;
  return concat(text, "warning: ", observatory.mission,
                " has no confusion fit, so the case's noise leaves the foreground out\n");
}

}  // namespace

SimulatedCase simulate_mbhb_case(const knell_mbhb_simulation_options& options,
                                 knell_observatory observatory, knell_tdi_layout layout) {
  require(observatory.noise_length == 0, "a case takes its own noise from psd_path or asd_path");
  const std::vector<Parameter> parameters = mbhb_parameters();
  Source source = options.draw != 0 ? draw_source(options.seed) : kPaperSource;
  const double unset_distance_mpc = source.point[mbhb::kDistance];
  set_parameters(options.parameters, parameters, absl::MakeSpan(source.point));
  require(!given(options.snr) || source.point[mbhb::kDistance] == unset_distance_mpc,
          "give an SNR or a distance, not both");
  if (!given(observatory.reference_time_s)) observatory.reference_time_s = source.reference_time_s;
  std::vector<File> files;
  const std::optional<CopiedNoise> own = copy_noise(options.psd_path, options.asd_path, files);
  if (own) use_noise(own->noise, observatory);
  require(options.population_size == KNELL_GALAXY_SIZE ||
              (given(options.foreground) && options.foreground == kPopulation),
          "a population's size needs the foreground 'population'");
  if (given(options.foreground) && observatory.confusion_years == 0 &&
      has_confusion_fit(observatory)) {
    observatory.confusion_years = kUsualMissionYears;
  }

  Record record(observatory, layout);
  const Owned<knell_mbhb> likelihood = record.likelihood();
  std::string warnings;
  const auto info = get<knell_mbhb_info>(knell_mbhb_get_info, likelihood.get());
  for (const std::string& advice :
       check_times(parameters, observatory.reference_time_s, record.is_series(), info)) {
    warnings += "warning: " + advice + "\n";
  }
  const double snr = place_source(likelihood.get(), options.snr, source.point);
  check_source_time(source.point, observatory.reference_time_s, record.is_series(), info);
  require_bearable(snr);
  const auto injected =
      Span<const double>(source.point).first(options.snr == 0 ? 0 : parameters.size());
  const Owned<knell_foreground> foreground = make_foreground(options, observatory, record.layout());
  record.simulate(injected, options.add_noise != 0 ? &options.seed : nullptr, foreground.get());

  files.push_back({"data.txt", record.text()});
  files.push_back(
      {"truth.toml", concat(kTruthHeader, line("snr", snr),
                            options.add_noise != 0 ? line("noise_seed", concat(options.seed)) : "",
                            foreground_lines(options), truth_table(parameters, injected))});
  files.push_back({"case.toml", case_text(observatory, record) + (own ? own->case_line : "")});
  return {std::move(files), warnings + warn_outside_priors(parameters, injected) +
                                report(observatory, injected, snr) +
                                report_foreground(foreground.get(), observatory)};
}

}  // namespace knell::io
