#include "capi/io/mbhb_case.hpp"

#include "capi/io/case_priors.hpp"
#include "capi/io/mbhb_model.hpp"
#include "capi/io/mbhb_times.hpp"
#include "capi/io/tdi_series_file.hpp"
#include "capi/io/tdi_spectrum_file.hpp"
#include "lib/mbhb/parameters.hpp"
#include "lib/mbhb/window.hpp"

namespace knell::io {

using capi::kNotGiven;
using capi::length_of;
using capi::require;

namespace {

constexpr std::array<std::string_view, 1> kPresetNames = {"paper"};

/// A file's frequencies give its duration to about this share.
constexpr double kDurationTolerance = 1e-5;

/// The arguments of knell_mbhb_create.
struct Data {
  knell_tdi_layout layout = defaults(knell_tdi_layout_init);
  std::vector<double> values;
  std::optional<int> tdi_generation;  ///< If the file implies it.
};

std::vector<Parameter> read_parameters(const CaseTable& table) {
  table.choice("preset", kPresetNames, 0);
  std::vector<Parameter> parameters = mbhb_parameters();
  std::vector<knell_prior> priors(parameters.size());
  call(knell_mbhb_get_priors, priors.data(), length_of(priors));
  override_priors(table, {"preset"}, absl::MakeSpan(parameters));
  // One at a time, so that a fault comes with its line.
  for (size_t k = 0; k < priors.size(); ++k) {
    priors[k] = parameters[k].prior;
    within(table.where(parameters[k].name),
           [&] { call(knell_mbhb_admit_priors, priors.data(), length_of(priors)); });
    parameters[k].prior = priors[k];
  }
  return parameters;
}

Data read_spectrum(const CaseTable& table) {
  const std::string path = table.locate(table.text("spectrum"));
  const TdiSpectrumFile file =
      within(table.where("spectrum"), [&] { return checked(read_tdi_spectrum_file(path)); });
  Data data;
  knell_tdi_layout& layout = data.layout;
  layout.first_bin = static_cast<int64_t>(file.first_bin);
  layout.start_time_s = table.number("start_time");
  layout.time_origin_s = table.number("time_origin", layout.start_time_s);
  layout.duration_s = table.number("duration", file.duration_s);
  require(std::abs(layout.duration_s / file.duration_s - 1) <= kDurationTolerance,
          table.where("duration"), " is ", layout.duration_s, "; expected ", file.duration_s,
          ", one over the step between the frequencies of ", path);
  for (const std::vector<Complex>* channel : {&file.a_per_hz, &file.e_per_hz}) {
    const auto* const first = reinterpret_cast<const double*>(channel->data());
    data.values.insert(data.values.end(), first, first + 2 * channel->size());
  }
  return data;
}

Data read_series(const CaseTable& table, double reference_time_s) {
  require(!table.has("time_origin"), table.where("time_origin"),
          " is only for a spectrum; a time series has its own times");
  Data data;
  knell_tdi_layout& layout = data.layout;
  layout.domain = KNELL_DOMAIN_TIME;
  layout.duration_s = table.number("duration", layout.duration_s);
  capi::require_positive(layout.duration_s, table.where("duration"));
  layout.start_time_s = table.number(
      "start_time", mbhb::default_start_time_s(reference_time_s, layout.duration_s, true));
  capi::require_finite(layout.start_time_s, table.where("start_time"));

  const std::string path = table.locate(table.text("time_series"));
  const TdiSeriesFile file = within(table.where("time_series"), [&] {
    return checked(read_tdi_series_file(path, Stretch{layout.start_time_s, layout.duration_s}));
  });
  table.record("sample_step", file.step_s);
  layout.step_s = file.step_s;
  layout.time_origin_s = file.start_s;
  layout.channel_count = file.channels[2].empty() ? 2 : 3;
  for (const std::vector<double>& channel : file.channels) {
    data.values.insert(data.values.end(), channel.begin(), channel.end());
  }
  data.tdi_generation = file.tdi_generation;
  return data;
}

Data read_data(const CaseTable& table, double reference_time_s) {
  require(table.has("spectrum") != table.has("time_series"), table.where(),
          ": expected [data] to name one file, as spectrum or as time_series");
  Data data = table.has("spectrum") ? read_spectrum(table) : read_series(table, reference_time_s);
  data.layout.minimum_frequency_hz = table.number("minimum_frequency", kNotGiven);
  data.layout.maximum_frequency_hz = table.number("maximum_frequency", kNotGiven);
  return data;
}

/// All but its mission, reference time and noise table.
knell_observatory read_observatory(const CaseTable& table, const Data& data) {
  knell_observatory observatory = defaults(knell_observatory_init);
  const int64_t generation =
      table.integer("tdi_generation", 1, data.tdi_generation.value_or(observatory.tdi_generation));
  require(generation == data.tdi_generation.value_or(generation), table.where("tdi_generation"),
          " is ", generation, ", but the file holds generation ", data.tdi_generation.value_or(0));
  table.record("tdi_generation", generation);
  observatory.tdi_generation = generation;
  observatory.orbit_phase_rad = table.number("orbit_phase", observatory.orbit_phase_rad);
  observatory.rotation_phase_rad = table.number("rotation_phase", observatory.rotation_phase_rad);
  observatory.confusion_years = table.number("confusion_years", observatory.confusion_years);
  const int64_t usual =
      data.layout.domain == KNELL_DOMAIN_TIME ? KNELL_GEOMETRY_ARRIVAL : KNELL_GEOMETRY_BARYCENTRE;
  observatory.geometry = 1 + table.choice("geometry", kGeometryNames, usual - 1);
  return observatory;
}

/// A limit far beyond a spectrum's last bin is more likely in mHz than meant.
void advise_on_band(const knell_tdi_layout& layout, const knell_mbhb_info& info,
                    std::vector<std::string>& advisories) {
  const double stated_hz = layout.maximum_frequency_hz;
  if (!std::isfinite(stated_hz) || stated_hz < 2 * info.maximum_frequency_hz) return;
  advisories.push_back(capi::concat("maximum_frequency is ", stated_hz,
                                    " Hz, but the spectrum ends at ", info.maximum_frequency_hz));
}

void record(const knell_mbhb_info& info, const CaseTable& table) {
  table.record("start_time", info.start_time_s);
  table.record("duration", info.duration_s);
  table.record("minimum_frequency", info.minimum_frequency_hz);
  table.record("maximum_frequency", info.maximum_frequency_hz);
  table.record("bin_count", info.bin_count);
  table.record("masked_bin_count", info.masked_bin_count);
}

}  // namespace

Case read_mbhb_case(const CaseTable& top) {
  top.allow({"model", "label", "source", "prior", "data", "sampler"});
  const CaseTable source = top.table("source");
  const CaseTable table = top.table("data");
  source.allow({"reference_time"});
  table.allow({"detector", "tdi_generation", "spectrum", "time_series", "start_time", "duration",
               "time_origin", "minimum_frequency", "maximum_frequency", "orbit_phase",
               "rotation_phase", "geometry", "confusion_years", "psd_file", "asd_file"});
  const double reference_time_s = source.number("reference_time");
  capi::require_finite(reference_time_s, source.where("reference_time"));
  Case analysis;
  analysis.parameters = read_parameters(top.table("prior"));
  analysis.derived = mbhb_derived_columns();

  const std::string mission = table.text("detector");
  const Data data = read_data(table, reference_time_s);
  knell_observatory observatory = read_observatory(table, data);
  observatory.mission = mission.c_str();
  observatory.reference_time_s = reference_time_s;
  const std::optional<NoiseFile> noise = read_own_noise(table);
  if (noise) use_noise(*noise, observatory);
  Owned<knell_mbhb> likelihood(within(table.where(), [&] {
    return get<knell_mbhb*>(knell_mbhb_create, &observatory, &data.layout, data.values.data(),
                            length_of(data.values));
  }));

  const auto info = get<knell_mbhb_info>(knell_mbhb_get_info, likelihood.get());
  record(info, table);
  analysis.advisories = within(source.where("reference_time"), [&] {
    return check_times(analysis.parameters, reference_time_s,
                       data.layout.domain == KNELL_DOMAIN_TIME, info);
  });
  advise_on_band(data.layout, info, analysis.advisories);
  analysis.model = make_mbhb_model(observatory, std::move(likelihood));
  return analysis;
}

std::vector<Parameter> mbhb_parameters() {
  std::array<knell_prior, KNELL_MBHB_DIMENSION> priors;
  call(knell_mbhb_get_priors, priors.data(), length_of(priors));
  std::vector<Parameter> parameters(priors.size());
  for (size_t k = 0; k < priors.size(); ++k) {
    parameters[k] = {std::string(mbhb::kParameterNames[k]), priors[k]};
  }
  return parameters;
}

void use_noise(const NoiseFile& noise, knell_observatory& observatory) {
  observatory.noise_frequency_hz = noise.frequency_hz.data();
  observatory.noise_psd_per_hz = noise.psd_per_hz.data();
  observatory.noise_length = length_of(noise.frequency_hz);
}

}  // namespace knell::io
