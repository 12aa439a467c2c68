#include "capi/io/postmerger_model.hpp"

#include "capi/io/postmerger_checks.hpp"
#include "capi/io/postmerger_curves.hpp"
#include "capi/io/postmerger_evidence.hpp"
#include "capi/io/postmerger_inspiral.hpp"
#include "capi/io/postmerger_time.hpp"
#include "capi/io/text_table.hpp"
#include "lib/postmerger/merger_time.hpp"
#include "lib/postmerger/reconstruction.hpp"

namespace knell::io {

using capi::concat;
using capi::length_of;
using postmerger::kLevelNames;
using postmerger::kReconstructionLevels;

namespace {

/// What rounding a file's times to microseconds can do.
constexpr double kTimeToleranceS = 1e-6;

/// (first + i) / divisor, for i < count.
std::vector<double> grid(int64_t first, int64_t count, double divisor) {
  std::vector<double> values(count);
  for (int64_t i = 0; i < count; ++i) values[i] = static_cast<double>(first + i) / divisor;
  return values;
}

double highest_log_likelihood(const Posterior& posterior) {
  double highest = -math::kInfinity;
  for (size_t i = 0; i < posterior.table.count(); ++i) {
    highest = std::max(highest, posterior.log_likelihood(i));
  }
  return highest;
}

class PostmergerModel final : public Model {
 public:
  explicit PostmergerModel(PostmergerParts parts)
      : network_(std::move(parts.network)),
        inspiral_(std::move(parts.inspiral)),
        likelihood_(std::move(parts.likelihood)),
        coverage_(network_, get<knell_gate>(knell_postmerger_get_gate, likelihood_.get())) {}

  [[nodiscard]] double log_noise_evidence() const override {
    return get<double>(knell_postmerger_get_noise_evidence, likelihood_.get());
  }

  void evaluate(Span<const double> points, Span<double> values,
                const knell_pool* pool) const override {
    call(knell_postmerger_evaluate, likelihood_.get(), points.data(), length_of(points),
         values.data(), length_of(values), pool);
  }

  [[nodiscard]] Owned<knell_sampler> create_sampler(Span<const knell_prior> priors,
                                                    const knell_sampler_options* options,
                                                    const knell_pool* pool) const override {
    if (inspiral_) {
      return Owned<knell_sampler>(
          get<knell_sampler*>(knell_inspiral_create_sampler, inspiral_.get(), likelihood_.get(),
                              priors.data(), length_of(priors), options, pool));
    }
    return Owned<knell_sampler>(get<knell_sampler*>(knell_postmerger_create_sampler,
                                                    likelihood_.get(), priors.data(),
                                                    length_of(priors), options, pool));
  }

  [[nodiscard]] Findings examine(const Posterior& posterior,
                                 const knell_pool* pool) const override {
    const Rows<const double> draws = posterior.points;
    const knell_band& band = network_.band;
    std::vector<double> waveforms(kLevelNames.size() * band.sample_count);
    std::vector<double> amplitudes(kLevelNames.size() * band.bin_count);
    call(knell_postmerger_reconstruct, likelihood_.get(), draws.data(), length_of(draws.flat()),
         static_cast<int64_t>(draws.width()), waveforms.data(), length_of(waveforms),
         amplitudes.data(), length_of(amplitudes), pool);

    const double rate_hz = network_.options.sample_rate_hz;
    const size_t lead = postmerger::lead_samples(draws, rate_hz);

    Findings result;
    const auto add = [&](const std::string& path, std::vector<double> curve) {
      result.entries.push_back({"reconstruction/" + path, std::move(curve)});
    };
    add("levels", {kReconstructionLevels.begin(), kReconstructionLevels.end()});
    add("time", grid(-static_cast<int64_t>(lead), band.sample_count / 2, rate_hz));
    add("frequency", grid(band.first_bin, band.bin_count, network_.options.duration_s));
    for (size_t level = 0; level < kLevelNames.size(); ++level) {
      const auto waveform = Rows(waveforms.data(), kLevelNames.size(), band.sample_count)[level];
      const auto amplitude = Rows(amplitudes.data(), kLevelNames.size(), band.bin_count)[level];
      add(concat("h_plus/", kLevelNames[level]), part_of(waveform, 0));
      add(concat("h_cross/", kLevelNames[level]), part_of(waveform, 1));
      add(concat("amplitude/", kLevelNames[level]), {amplitude.begin(), amplitude.end()});
    }
    const auto median =
        Rows(waveforms.data(), kLevelNames.size(), band.sample_count)[postmerger::kMedianRow];
    result.median_signal = from_geocent_time(median, lead);
    add_fit_curves(network_, likelihood_.get(), posterior, pool, result);
    if (get<knell_summary>(knell_sampler_get_summary, posterior.sampler).verdict ==
        KNELL_VERDICT_CONVERGED) {
      result.advisories =
          check_fit(coverage_, {-2 * log_noise_evidence(), highest_log_likelihood(posterior),
                                posterior.log_bayes_factor, median, rate_hz,
                                static_cast<double>(lead) / rate_hz});
      check_peak(posterior, result.advisories);
      report_oscillator_evidence(posterior, result);
      check_merger_time(posterior, result.advisories);
    }
    if (inspiral_) report_inspiral(inspiral_.get(), posterior, result);
    return result;
  }

  /// Pads or cuts the signal to the half segment that follows the merger.
  [[nodiscard]] knell_table read_signal(const std::string& path) const override {
    const TextTable table = checked(TextTable::read(path));
    const std::vector<double> cells = checked(table.named_numbers({"time", "h_plus", "h_cross"}));
    const Rows<const double> samples(cells.data(), table.row_count(), 3);
    const double rate_hz = network_.options.sample_rate_hz;
    knell_table signal = {std::vector<double>(network_.band.sample_count), 2};
    for (size_t i = 0; i < std::min(samples.count(), signal.values.size() / 2); ++i) {
      const double expected_s = static_cast<double>(i) / rate_hz;
      if (std::abs(samples[i][0] - expected_s) > kTimeToleranceS) {
        check(table.error_at(i, concat("the time is ", samples[i][0], " s; expected ", expected_s,
                                       ", counting from the merger at ", rate_hz, " Hz")));
      }
      signal.values[2 * i] = samples[i][1];
      signal.values[2 * i + 1] = samples[i][2];
    }
    // A signal that cannot be compared is refused now, and not after the fit.
    within(path, [&] { return fitting_factor(signal.values, signal.values); });
    return signal;
  }

  [[nodiscard]] double fitting_factor(Span<const double> a, Span<const double> b) const override {
    capi::require(length_of(b) == network_.band.sample_count,
                  "the signal was read for another case");
    // A median that starts early is a whole segment long.
    std::vector<double> padded(b.begin(), b.end());
    padded.resize(a.size());
    return get<double>(knell_network_get_fitting_factor, network_.handle.get(), a.data(),
                       padded.data(), length_of(a));
  }

  [[nodiscard]] std::vector<Findings::Entry> examine_signal(
      Span<const double> signal) const override {
    return signal_curves(network_, signal);
  }

 private:
  Network network_;
  Owned<knell_inspiral> inspiral_;
  Owned<knell_postmerger> likelihood_;
  Coverage coverage_;
};

}  // namespace

std::unique_ptr<const Model> make_postmerger_model(PostmergerParts parts) {
  return std::make_unique<PostmergerModel>(std::move(parts));
}

}  // namespace knell::io
