#include "capi/io/mbhb_model.hpp"

#include <absl/strings/str_format.h>

#include "lib/math/elementary.hpp"
#include "lib/math/statistics.hpp"
#include "lib/mbhb/parameters.hpp"

namespace knell::io {

using capi::length_of;

namespace {

constexpr size_t kLogLikelihoodColumn = mbhb::kParameterCount;

/// A posterior is pressed against no edge by a signal that is this doubtful.
constexpr double kLeastLogBayesFactor = 3;
/// The summary leaves out lighter sky modes.
constexpr double kLeastShownWeight = 0.001;
constexpr size_t kSkyMapPlaces = 4096;

/// A residual is far above the noise if it has this much more power, and is this unlikely.
constexpr double kToleratedExcess = 0.05;
constexpr double kToleratedSigmas = 6;
/// It is far below the noise if it lacks this much, which widens the posterior by a tenth.
constexpr double kToleratedDeficit = 0.2;
/// The best draw leaves less residual power than this in data that have no noise at all.
constexpr double kNoiseFreePower = 50;

/// The fast ln L is compared with the full one at this many draws. An RMS difference of the
/// tolerated size moves a parameter by at most as many standard deviations.
constexpr size_t kCheckedDraws = 32;
constexpr double kToleratedRmsError = 0.3;

/// The median draw of an exact posterior is about 5 below the best in ln L. This gap goes as the
/// square of the draws' width.
constexpr double kToleratedGap = 50;

/// The draw with the largest ln L among those that `is_wanted`, of which there must be one.
template <class Predicate>
size_t best_row(Rows<const double> table, Predicate is_wanted) {
  size_t best = table.count();
  for (size_t i = 0; i < table.count(); ++i) {
    if (!is_wanted(table[i])) continue;
    if (best == table.count() ||
        table[i][kLogLikelihoodColumn] > table[best][kLogLikelihoodColumn]) {
      best = i;
    }
  }
  return best;
}

/// Whether draws touch an edge of their prior, thin out little or not at all toward it, and are
/// denser there than the prior is on the whole. A Gaussian must peak within 1.3 sigma of the edge.
bool piles_up(Rows<const double> points, size_t column, double edge, double prior_width) {
  std::vector<double> distances(points.count());
  for (size_t i = 0; i < points.count(); ++i) distances[i] = std::abs(points[i][column] - edge);
  std::ranges::sort(distances);
  const double near = math::quantile_of_sorted(distances, 0.04);
  const double far = math::quantile_of_sorted(distances, 0.2);
  return distances.front() <= near / 5 && far >= 3.8 * near && far < 0.1 * prior_width;
}

void advise_on_edges(const Posterior& posterior, Findings& findings) {
  if (posterior.log_bayes_factor < kLeastLogBayesFactor) return;
  for (const size_t k : {mbhb::kChirpMass, mbhb::kCoalescenceTime, mbhb::kDistance}) {
    const auto& [name, prior] = posterior.parameters[k];
    if (prior.kind == KNELL_PRIOR_FIXED) continue;
    for (const double edge : {prior.minimum, prior.maximum}) {
      if (!piles_up(posterior.points, k, edge, prior.maximum - prior.minimum)) continue;
      findings.advisories.push_back(absl::StrFormat(
          "the posterior piles up against the %s edge of the prior of %s, at %g; the source may "
          "lie beyond it, so widen prior.%s",
          edge == prior.minimum ? "lower" : "upper", name, edge, name));
    }
  }
}

int64_t method_of(const Posterior& posterior) {
  knell_sampler_options options = defaults(knell_sampler_options_init);
  call(knell_sampler_get_options, posterior.sampler, &options);
  return options.method;
}

void advise_on_flow_draws(const Posterior& posterior, Findings& findings) {
  if (method_of(posterior) != KNELL_METHOD_FLOW_ONLY) return;
  std::vector<double> values(posterior.table.count());
  for (size_t i = 0; i < values.size(); ++i) values[i] = posterior.table[i][kLogLikelihoodColumn];
  std::ranges::sort(values);
  const double gap = values.back() - math::quantile_of_sorted(values, 0.5);
  if (gap <= kToleratedGap) return;
  findings.advisories.push_back(absl::StrFormat(
      "the flow's draws are far wider than the posterior: half of them are over %.0f below the "
      "best in ln L, where 5 is usual. Use the method flow",
      gap));
}

void describe_start(const Posterior& posterior, const knell_mbhb_diagnostics& diagnostics,
                    Findings& findings) {
  if (method_of(posterior) != KNELL_METHOD_FLOW) return;
  absl::StrAppendFormat(&findings.description, "%-28s %s\n", "started from",
                        diagnostics.started_from_flow != 0
                            ? "the flow's draws"
                            : "the blind search, since the flow had no answer");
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
    examine_fast_likelihood(posterior, diagnostics.fast_likelihood_error, pool, findings);
    const size_t best = best_row(posterior.table, [](Span<const double>) { return true; });
    advise_on_edges(posterior, findings);
    advise_on_flow_draws(posterior, findings);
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
      fast.push_back(posterior.table[row][kLogLikelihoodColumn]);
    }
    std::vector<double> full(kCheckedDraws);
    evaluate(points, absl::MakeSpan(full), pool);
    double squares = 0;
    for (size_t i = 0; i < kCheckedDraws; ++i) {
      largest_error = std::max(largest_error, std::abs(fast[i] - full[i]));
      squares += math::square(fast[i] - full[i]);
    }
    findings.entries.push_back({"diagnostics/fast_likelihood_error", largest_error});

    const double rms_error = std::sqrt(squares / kCheckedDraws);
    if (rms_error <= kToleratedRmsError || posterior.log_bayes_factor < kLeastLogBayesFactor) {
      return;
    }
    findings.advisories.push_back(absl::StrFormat(
        "the fast likelihood is off by %.2g in ln L (RMS), so ln B may be off by as much and a "
        "parameter by as many standard deviations. Set data.start_time and duration so that the "
        "series is longer, and the merger is between 9%% and 91%% of it, where its window is flat",
        rms_error));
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

    // A chi-squared's variance is twice its mean.
    const double by_chance = kToleratedSigmas * std::sqrt(2 / info_.expected_noise_power);
    if (share - 1 > std::max(kToleratedExcess, by_chance)) {
      findings.advisories.push_back(absl::StrFormat(
          "the best draw leaves a residual far above the noise, with %.3g times its power. The "
          "source may be outside the prior, the data may hold other sources, or the detector, TDI "
          "generation, times or noise may be misstated; the posterior is not to be trusted",
          share));
    }
    if (1 - share > std::max(kToleratedDeficit, by_chance) && residual_power > kNoiseFreePower) {
      findings.advisories.push_back(absl::StrFormat(
          "the best draw leaves a residual far below the noise, with %.3g times its power. Unless "
          "the data have no noise, their scale, the detector or the noise may be misstated, and "
          "the distance and the posterior's width with them",
          share));
    }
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
      const auto in_mode = [&](Span<const double> row) {
        return row.back() == static_cast<double>(mode);
      };
      const Span<const double> point = posterior.points[best_row(posterior.table, in_mode)];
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
