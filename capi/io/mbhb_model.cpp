#include "capi/io/mbhb_model.hpp"

#include <absl/strings/str_format.h>

#include "capi/io/mbhb_checks.hpp"
#include "lib/math/elementary.hpp"
#include "lib/mbhb/parameters.hpp"

namespace knell::io {

using capi::length_of;

namespace {

/// The summary leaves out lighter sky modes.
constexpr double kLeastShownWeight = 0.001;
constexpr size_t kSkyMapPlaces = 4096;

/// The fast ln L is compared with the full one at this many draws.
constexpr size_t kCheckedDraws = 32;

/// The draw with the largest ln L, in all or in a sky mode that has some.
size_t best_draw(const Posterior& posterior, std::optional<size_t> sky_mode = {}) {
  std::optional<size_t> best;
  for (size_t i = 0; i < posterior.table.count(); ++i) {
    if (sky_mode && posterior.derived(i).back() != static_cast<double>(*sky_mode)) continue;
    if (!best || posterior.log_likelihood(i) > posterior.log_likelihood(*best)) best = i;
  }
  return *best;
}

int64_t method_of(const Posterior& posterior) {
  knell_sampler_options options = defaults(knell_sampler_options_init);
  call(knell_sampler_get_options, posterior.sampler, &options);
  return options.method;
}

void describe_start(const Posterior& posterior, const knell_mbhb_diagnostics& diagnostics,
                    Findings& findings) {
  if (method_of(posterior) != KNELL_METHOD_FLOW) return;
  absl::StrAppendFormat(&findings.description, "%-28s %s\n", "started from",
                        diagnostics.started_from_flow != 0
                            ? "the flow's draws"
                            : "the blind search, since the flow had no answer");
}

void record_weights(const knell_sampler* sampler, Findings& findings) {
  const char* name = nullptr;
  const auto hash = get<uint64_t>(knell_mbhb_get_weights, sampler, &name);
  if (hash == 0) return;
  findings.entries.push_back({"weights/path", std::string(name)});
  findings.entries.push_back({"weights/xxh3", absl::StrFormat("%016x", hash)});
}

class MbhbModel final : public Model {
 public:
  MbhbModel(const knell_observatory& observatory, Owned<knell_mbhb> likelihood)
      : mission_(observatory.mission),
        noise_frequency_hz_(observatory.noise_frequency_hz,
                            observatory.noise_frequency_hz + observatory.noise_length),
        noise_psd_per_hz_(observatory.noise_psd_per_hz,
                          observatory.noise_psd_per_hz + observatory.noise_length),
        observatory_(observatory),
        likelihood_(std::move(likelihood)),
        info_(get<knell_mbhb_info>(knell_mbhb_get_info, likelihood_.get())) {
    observatory_.mission = mission_.c_str();
    observatory_.noise_frequency_hz = noise_frequency_hz_.data();
    observatory_.noise_psd_per_hz = noise_psd_per_hz_.data();
  }

  [[nodiscard]] double log_noise_evidence() const override { return info_.log_noise_evidence; }

  void evaluate(Span<const double> points, Span<double> values,
                const knell_pool* pool) const override {
    call(knell_mbhb_evaluate, likelihood_.get(), points.data(), length_of(points), values.data(),
         length_of(values), pool);
  }

  [[nodiscard]] Owned<knell_sampler> create_sampler(Span<const knell_prior> priors,
                                                    const knell_sampler_options* options,
                                                    const knell_pool* pool) const override {
    return Owned<knell_sampler>(get<knell_sampler*>(knell_mbhb_create_sampler, likelihood_.get(),
                                                    priors.data(), length_of(priors), options,
                                                    pool));
  }

  [[nodiscard]] Owned<knell_trainer> create_trainer(Span<const knell_prior> priors,
                                                    const knell_training_options* options,
                                                    const knell_pool* pool) const override {
    knell_tdi_layout layout = defaults(knell_tdi_layout_init);
    layout.start_time_s = info_.start_time_s;
    layout.duration_s = info_.duration_s;
    layout.minimum_frequency_hz = info_.minimum_frequency_hz;
    layout.maximum_frequency_hz = info_.maximum_frequency_hz;
    return Owned<knell_trainer>(get<knell_trainer*>(knell_mbhb_create_trainer, &observatory_,
                                                    &layout, priors.data(), length_of(priors),
                                                    options, pool));
  }

  [[nodiscard]] Findings examine(const Posterior& posterior,
                                 const knell_pool* pool) const override {
    const auto diagnostics =
        get<knell_mbhb_diagnostics>(knell_mbhb_get_diagnostics, posterior.sampler);
    Findings findings;
    findings.entries = {{"diagnostics/search_snr", diagnostics.search_snr},
                        {"diagnostics/node_count", diagnostics.node_count},
                        {"diagnostics/started_from_flow", diagnostics.started_from_flow}};
    describe_start(posterior, diagnostics, findings);
    record_weights(posterior.sampler, findings);
    examine_fast_likelihood(posterior, diagnostics.fast_likelihood_error, pool, findings);
    const size_t best = best_draw(posterior);
    check_edges(posterior, findings.advisories);
    if (method_of(posterior) == KNELL_METHOD_FLOW_ONLY) {
      check_flow_draws(posterior, findings.advisories);
    }
    examine_best_draw(posterior.points[best], findings);
    examine_sky(posterior, best, findings);
    return findings;
  }

 private:
  /// The fit refines its nodes, but they cannot mend what it assumes of a series' window.
  void examine_fast_likelihood(const Posterior& posterior, double largest_error,
                               const knell_pool* pool, Findings& findings) const {
    std::vector<double> points, fast;
    for (size_t i = 0; i < kCheckedDraws; ++i) {
      const size_t row = i * posterior.table.count() / kCheckedDraws;
      points.insert(points.end(), posterior.points[row].begin(), posterior.points[row].end());
      fast.push_back(posterior.log_likelihood(row));
    }
    std::vector<double> full(kCheckedDraws);
    evaluate(points, absl::MakeSpan(full), pool);
    double squares = 0;
    for (size_t i = 0; i < kCheckedDraws; ++i) {
      largest_error = std::max(largest_error, std::abs(fast[i] - full[i]));
      squares += math::square(fast[i] - full[i]);
    }
    findings.entries.push_back({"diagnostics/fast_likelihood_error", largest_error});

    check_fast_likelihood(posterior, std::sqrt(squares / kCheckedDraws), findings.advisories);
  }

  void examine_best_draw(Span<const double> point, Findings& findings) const {
    double snr = 0;
    double log_likelihood_ratio = 0;
    call(knell_mbhb_get_snr, likelihood_.get(), point.data(), length_of(point), &snr, 1, nullptr);
    evaluate(point, {&log_likelihood_ratio, 1}, nullptr);
    const double residual_power =
        std::max(0.0, -2 * (info_.log_noise_evidence + log_likelihood_ratio));
    const double share = residual_power / info_.expected_noise_power;
    findings.entries.push_back({"snr", snr});
    findings.entries.push_back({"diagnostics/residual_power", share});
    absl::StrAppendFormat(&findings.description, "%-28s %10.1f   of the best draw\n", "SNR", snr);
    absl::StrAppendFormat(&findings.description, "%-28s %10.3f   of the noise's\n",
                          "residual power", share);

    check_residual(residual_power, info_.expected_noise_power, findings.advisories);
  }

  void examine_sky(const Posterior& posterior, size_t best, Findings& findings) const {
    const Span<const double> points = posterior.points.flat();
    knell_sky sky = {};
    std::vector<double> places(kSkyMapPlaces * KNELL_SKY_MAP_COLUMN_COUNT);
    const size_t count =
        get<int64_t>(knell_mbhb_get_sky_map, &observatory_, points.data(), length_of(points),
                     static_cast<int64_t>(best), &sky, places.data(), length_of(places));
    findings.add_columns("sky_map", {"latitude", "longitude", "probability", "area_deg2"},
                         {places.data(), count, KNELL_SKY_MAP_COLUMN_COUNT});
    const Span<const double> weights = sky.mode_weights;
    findings.entries.push_back({"sky_mode_weights", std::vector(weights.begin(), weights.end())});
    findings.entries.push_back({"sky_area_90_deg2", sky.area_deg2});

    std::string& text = findings.description;
    absl::StrAppendFormat(&text, "%-28s %10.4g   square degrees\n", "90% sky area", sky.area_deg2);
    absl::StrAppendFormat(&text, "\n%-28s %10s   %10s %10s %10s\n", "sky mode, and its best draw",
                          "weight", "latitude", "longitude", "time");
    for (size_t mode = 0; mode < weights.size(); ++mode) {
      if (weights[mode] < kLeastShownWeight) continue;

      const Span<const double> point = posterior.points[best_draw(posterior, mode)];
      absl::StrAppendFormat(&text, "%-28d %10.3f   %10.3f %10.3f %10.1f\n", mode, weights[mode],
                            point[mbhb::kLatitude], point[mbhb::kLongitude],
                            point[mbhb::kCoalescenceTime]);
    }
    text += '\n';
  }

  std::string mission_;
  std::vector<double> noise_frequency_hz_, noise_psd_per_hz_;
  knell_observatory observatory_;  ///< It points to the above.
  Owned<knell_mbhb> likelihood_;
  knell_mbhb_info info_;
};

}  // namespace

std::vector<Derived> mbhb_derived_columns() {
  return {{"detector_time"},
          {"detector_latitude"},
          {"detector_longitude", math::kTwoPi},
          {"detector_psi", math::kPi},
          {.name = "sky_mode", .is_label = true}};
}

std::unique_ptr<const Model> make_mbhb_model(const knell_observatory& observatory,
                                             Owned<knell_mbhb> likelihood) {
  return std::make_unique<MbhbModel>(observatory, std::move(likelihood));
}

}  // namespace knell::io
