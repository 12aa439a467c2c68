#include "capi/io/postmerger_inspiral.hpp"

#include <absl/strings/str_format.h>

#include "capi/io/inspiral_file.hpp"
#include "lib/postmerger/relations.hpp"

namespace knell::io {

using capi::concat;
using capi::length_of;
using capi::require;
using postmerger::kSpectralTypeNames;

namespace {

constexpr std::string_view kFileKey = "inspiral_posterior";

/// A smaller share of the draws is not worth a warning.
constexpr double kNoticeableShare = 0.05;

void record(const knell_inspiral_info& info, const CaseTable& source) {
  source.record("inspiral_share_left_out", info.share_left_out);
  source.record("mean_redshift", info.redshift);
  source.record("chirp_mass", info.chirp_mass_msun);
  source.record("lambda_tilde", info.lambda_tilde);
  source.record("predicted_f_peak", info.f_peak_hz);
  source.record("predicted_f_spiral", info.f_spiral_hz);
  source.record("predicted_f_2m0", info.f_2m0_hz);
}

void advise(const knell_inspiral_info& info, std::vector<std::string>& advisories) {
  const auto note = [&](double share, const std::string& text) {
    if (share < kNoticeableShare) return;
    advisories.push_back(absl::StrFormat("%.0f%% of the inspiral's %s", 100 * share, text));
  };
  note(info.share_left_out,
       "posterior predicts no remnant in the band, and is left out: the Bayes factor takes one as "
       "given");
  note(info.share_outside_calibration,
       "usable draws are outside the range for which the frequency relations are calibrated");
  note(info.share_likely_to_collapse,
       concat("usable draws have lambda_tilde below ", postmerger::kPromptCollapseLambdaTilde,
              ", where prompt collapse is likely, which leaves no post-merger signal"));
}

}  // namespace

bool has_inspiral_posterior(const CaseTable& source) {
  if (!source.has(kFileKey)) {
    for (const std::string_view key : {"inspiral_label", "redshift"}) {
      require(!source.has(key), source.where(key), " has no effect without ", kFileKey);
    }
    return false;
  }
  for (const std::string_view key :
       {"chirp_mass", "lambda_tilde", "mass_1", "mass_2", "lambda_1", "lambda_2"}) {
    require(!source.has(key), source.where(key), ": give only one of it and ", kFileKey);
  }
  return true;
}

Owned<knell_inspiral> read_inspiral(const CaseTable& source, const Network& network,
                                    const knell_inspiral_options& options,
                                    Span<const int64_t> oscillators,
                                    std::vector<std::string>& advisories) {
  const std::string path = source.locate(source.text(kFileKey));
  std::optional<std::string> label;
  if (source.has("inspiral_label")) label = source.text("inspiral_label");
  const double redshift = source.number("redshift", capi::kNotGiven);
  require(!(redshift < 0), source.where("redshift"), " is ", redshift, "; expected 0 or more");

  const InspiralFile file =
      within(source.where(kFileKey), [&] { return read_inspiral_file(path, label, redshift); });
  Owned<knell_inspiral> inspiral(within(source.where(kFileKey), [&] {
    return get<knell_inspiral*>(knell_inspiral_create, network.handle.get(), &options,
                                oscillators.data(), length_of(oscillators), file.draws.data(),
                                length_of(file.draws));
  }));
  if (!file.has_redshift) {
    advisories.emplace_back(
        "the inspiral's posterior has no redshift or distance, so the frequencies are predicted "
        "for a redshift of 0; set source.redshift");
  }
  const auto info = get<knell_inspiral_info>(knell_inspiral_get_info, inspiral.get());
  record(info, source);
  advise(info, advisories);
  return inspiral;
}

std::vector<Derived> inspiral_columns() {
  return {{"chirp_mass_source"}, {"lambda_tilde"}, {.name = "spectral_type", .is_label = true}};
}

void report_inspiral(const knell_inspiral* inspiral, const Posterior& posterior,
                     Findings& findings) {
  const auto info = get<knell_inspiral_info>(knell_inspiral_get_info, inspiral);
  std::array<double, kSpectralTypeNames.size()> counts{};
  for (size_t i = 0; i < posterior.table.count(); ++i) {
    ++counts[static_cast<size_t>(posterior.derived(i).back())];
  }
  for (size_t type = 0; type < counts.size(); ++type) {
    const std::string_view name = kSpectralTypeNames[type];
    const double before = info.type_shares[type];
    const double after = counts[type] / static_cast<double>(posterior.table.count());
    findings.entries.push_back({concat("spectral_types/", name, "/prior"), before});
    findings.entries.push_back({concat("spectral_types/", name, "/probability"), after});
    if (before == 0) continue;
    absl::StrAppendFormat(&findings.description, "%-28s %10.2f   from %.2f by the inspiral alone\n",
                          concat("spectral type ", name), after, before);
  }
}

}  // namespace knell::io
