#include "lib/postmerger/likelihood.hpp"

#include <cmath>

#include "lib/postmerger/lane_kernels.hpp"

namespace knell::postmerger {
namespace {

constexpr size_t kPointsPerTask = 4 * math::kMaxLanes;

Status validate(const detector::Band& band) {
  if (band.sample_count < Likelihood::kMinSampleCount ||
      band.sample_count > Likelihood::kMaxSampleCount) {
    return Error::kOutOfRange;
  }
  const bool valid = band.sample_rate_hz > 0 && std::isfinite(band.sample_rate_hz) &&
                     band.first_bin > 0 && band.first_bin < band.end_bin &&
                     2 * (band.end_bin - 1) < band.sample_count;
  if (!valid) return Error::kInvalidArgument;
  return Ok{};
}

/// (d|d) of one detector, if its arrays and response are usable.
Result<double> data_norm(const detector::Band& band, const detector::Observation& observation) {
  if (observation.strain_per_hz.size() != band.bin_count() ||
      observation.psd_per_hz.size() != band.bin_count()) {
    return Error::kSizeMismatch;
  }
  double norm = 0;
  for (size_t i = 0; i < band.bin_count(); ++i) {
    if (!(observation.psd_per_hz[i] > 0)) return Error::kInvalidArgument;
    norm += std::norm(observation.strain_per_hz[i]) / observation.psd_per_hz[i];
  }
  if (!std::isfinite(norm + observation.response.arrival_s)) return Error::kInvalidArgument;
  return 4 * norm / band.duration_s();
}

Span<LaneScratch> take_scratch(Arena& arena, const NetworkWeights& weights, size_t worker_count) {
  return arena.take_each(worker_count, [&] { return LaneScratch(arena, weights); });
}

using Kernel = void (*)(const NetworkWeights&, Rows<const double>, Span<double>,
                        const LaneScratch&);

Status run(Kernel kernel, const NetworkWeights& weights, Rows<const double> points,
           Span<double> results, Executor& executor, Arena arena) {
  if (!is_point_size(points.width()) || results.size() != points.count()) {
    return Error::kSizeMismatch;
  }
  for (const double value : points.flat()) {
    if (!std::isfinite(value)) return Error::kInvalidArgument;
  }
  const Span<LaneScratch> scratch = take_scratch(arena, weights, executor.worker_count());
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  for_each_chunk(
      executor, points.count(), kPointsPerTask, [&](size_t first, size_t count, size_t worker) {
        kernel(weights, points.slice(first, count), results.subspan(first, count), scratch[worker]);
      });
  return Ok{};
}

}  // namespace

size_t Likelihood::workspace_size(const detector::Band& band, Span<const Gate> gates) {
  if (!validate(band).ok()) return 0;
  return Arena::measure([&](Arena& arena) { return NetworkWeights(arena, band, gates); }) +
         NetworkWeights::scratch_size(band);
}

Result<Likelihood> Likelihood::create(const detector::Band& band,
                                      Span<const detector::Observation> observations,
                                      Fourier& fourier, Arena& arena, Span<const Gate> gates) {
  KNELL_TRY(validate(band));
  if (!gates.empty() && gates.size() != observations.size()) return Error::kSizeMismatch;
  double log_noise_evidence = 0;
  for (size_t d = 0; d < observations.size(); ++d) {
    const Result<double> norm = data_norm(band, observations[d]);
    KNELL_TRY(norm);
    log_noise_evidence -= (gates.empty() ? *norm : gates[d].data_power) / 2;
  }
  NetworkWeights weights(arena, band, gates);
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  KNELL_TRY(weights.fold(observations, gates, fourier, arena));
  return Likelihood(weights, log_noise_evidence);
}

size_t Likelihood::scratch_size(size_t worker_count) const {
  return Arena::measure([&](Arena& arena) { return take_scratch(arena, weights_, worker_count); });
}

Status Likelihood::evaluate(Rows<const double> points, Span<double> log_likelihood_ratio,
                            Executor& executor, Arena scratch) const {
  return run(evaluate_in_lanes, weights_, points, log_likelihood_ratio, executor, scratch);
}

Status Likelihood::spectral_peaks(Rows<const double> points, Span<double> peak_hz,
                                  Executor& executor, Arena scratch) const {
  return run(find_peaks_in_lanes, weights_, points, peak_hz, executor, scratch);
}

}  // namespace knell::postmerger
