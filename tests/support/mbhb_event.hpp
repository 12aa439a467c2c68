#pragma once

#include <optional>
#include <vector>

#include "capi/kiss_fourier.hpp"
#include "lib/math/random.hpp"
#include "lib/mbhb/likelihood.hpp"
#include "lib/mbhb/priors.hpp"
#include "lib/mbhb/segment.hpp"
#include "lib/mbhb/simulated_series.hpp"
#include "tests/support/space_source.hpp"
#include "tests/support/workspace.hpp"

namespace knell::testing {

inline std::vector<Prior> paper_priors() {
  return {mbhb::kPaperPriors.begin(), mbhb::kPaperPriors.end()};
}

struct MbhbSetUp {
  std::string_view mission_name = "taiji";
  int generation = 1;
  double day = 30;
  double duration_s = kDayS;
  double highest_hz = 0.024;
  std::uint64_t noise_seed = 1;  ///< 0 for none.
  bool is_windowed = false;      ///< A slice of a time series, in place of a spectrum.
};

/// A binary in a segment that ends a tenth of its length after the reference time.
class MbhbEvent {
 public:
  MbhbEvent(const mbhb::Point& source, const MbhbSetUp& set_up)
      : observatory_(observatory_at(set_up.mission_name, set_up.day, set_up.generation)),
        spectra_({mission(set_up.mission_name), set_up.generation}, set_up.duration_s, kFirstBin,
                 static_cast<size_t>(set_up.highest_hz * set_up.duration_s) - kFirstBin) {
    observatory_.time_origin_s = observatory_.reference_time_s - 0.9 * set_up.duration_s;
    observatory_.earliest_time_s = observatory_.time_origin_s;
    std::optional<mbhb::Window> window;
    if (set_up.is_windowed) {
      observatory_.geometry = mbhb::Geometry::kArrival;
      window = slice_series(source);
    } else {
      spectra_.set_signal(observatory_, source);
    }
    if (set_up.noise_seed != 0) spectra_.add_noise(spectra_.psd, set_up.noise_seed);
    observation_ = {observatory_, set_up.duration_s, kFirstBin, spectra_.a,
                    spectra_.e,   spectra_.psd,      window};
    workspace_.emplace(mbhb::Likelihood::workspace_size(observation_));
    likelihood_ = *mbhb::Likelihood::create(observation_, workspace_->arena());
  }

  [[nodiscard]] const mbhb::Observation& observation() const { return observation_; }
  [[nodiscard]] const Spectra& spectra() const { return spectra_; }
  [[nodiscard]] const mbhb::Likelihood& likelihood() const { return *likelihood_; }

  [[nodiscard]] std::vector<double> log_likelihoods(Span<const double> points,
                                                    size_t workers = 1) const {
    std::vector<double> values(points.size() / mbhb::kParameterCount);
    ShuffledExecutor executor(workers);
    Workspace scratch(likelihood_->scratch_size(workers));
    const Rows<const double> rows(points.data(), values.size(), mbhb::kParameterCount);
    EXPECT_TRUE(
        likelihood_->evaluate(rows, absl::MakeSpan(values), executor, scratch.arena()).ok());
    return values;
  }

 private:
  static constexpr size_t kFirstBin = 9;

  mbhb::Window slice_series(const mbhb::Point& source) {
    const double duration_s = spectra_.duration_s;
    const mbhb::Sampling sampling = {observatory_.time_origin_s, 10,
                                     static_cast<size_t>(duration_s / 10)};
    std::vector<double> a(sampling.count);
    std::vector<double> e(sampling.count);
    KissFourier fourier;
    Workspace scratch(*mbhb::signal_series_scratch_size(observatory_, source, sampling));
    EXPECT_TRUE(mbhb::signal_series(observatory_, source, sampling, fourier, scratch.arena(),
                                    {absl::MakeSpan(a), absl::MakeSpan(e)})
                    .ok());

    const mbhb::TdiSeries series = {sampling.start_s, sampling.step_s, {a, e}};
    const double last_bin = static_cast<double>(kFirstBin + spectra_.a.size() - 1);
    const mbhb::Segment segment =
        *mbhb::plan_segment(series, {sampling.start_s, duration_s, (kFirstBin - 0.5) / duration_s,
                                     (last_bin + 0.5) / duration_s});
    Workspace more(mbhb::segment_scratch_size(segment));
    EXPECT_TRUE(mbhb::transform_segment(series, segment, fourier, more.arena(),
                                        absl::MakeSpan(spectra_.a), absl::MakeSpan(spectra_.e))
                    .ok());
    return segment.window;
  }

  mbhb::Observatory observatory_;
  Spectra spectra_;
  mbhb::Observation observation_;
  std::optional<Workspace> workspace_;
  std::optional<mbhb::Likelihood> likelihood_;
};

inline std::vector<double> draws_from(const std::vector<Prior>& priors, size_t count,
                                      std::uint64_t seed) {
  std::vector<double> points(count * priors.size());
  Random({seed, 0}, Purpose::kTest).fill_normal(absl::MakeSpan(points));
  const Rows<double> rows(points.data(), count, priors.size());
  from_normal(priors, rows, rows);
  return points;
}

inline mbhb::Point point_at(Span<const double> points, size_t row) {
  mbhb::Point point{};
  copy(points.subspan(row * point.size(), point.size()), point);
  return point;
}

}  // namespace knell::testing
