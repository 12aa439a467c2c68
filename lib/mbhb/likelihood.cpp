#include "lib/mbhb/likelihood.hpp"

#include <cmath>

namespace knell::mbhb {
namespace {

/// Shorter slices would need a needlessly fine grid for their window.
constexpr double kShortestWindowS = 600;

Status validate(const Observation& observation) {
  KNELL_TRY(validate(observation.observatory));
  const size_t count = observation.psd_per_hz.size();
  if (observation.a_per_hz.size() != count || observation.e_per_hz.size() != count) {
    return Error::kSizeMismatch;
  }
  if (count == 0 || observation.first_bin == 0 || !(observation.duration_s > 0) ||
      !std::isfinite(observation.duration_s)) {
    return Error::kInvalidArgument;
  }
  if (count > Observation::kMaxBinCount || observation.first_bin > Observation::kMaxBinCount) {
    return Error::kOutOfRange;
  }
  if (const auto& window = observation.window) {
    if (window->duration_s != observation.duration_s || !std::isfinite(window->start_s)) {
      return Error::kInvalidArgument;
    }
    if (window->duration_s < kShortestWindowS) return Error::kOutOfRange;
  }
  return Ok{};
}

/// Divides the common factor out of the data and the noise.
Result<Span<Bin>> fill_bins(const Observation& observation, Span<Bin> bins) {
  size_t count = 0;
  for (size_t i = 0; i < observation.psd_per_hz.size(); ++i) {
    const double psd = observation.psd_per_hz[i];
    if (psd == math::kInfinity) continue;
    const double frequency_hz = observation.frequency_hz(i);
    const Complex factor = common_factor(observation.observatory, frequency_hz);
    if (std::norm(factor) == 0) continue;
    const Complex inverse = std::conj(factor) / std::norm(factor);
    Bin& bin = bins[count++];
    bin.frequency_hz = frequency_hz;
    bin.weight = 4 * std::norm(factor) / (observation.duration_s * psd);
    bin.data = {observation.a_per_hz[i] * inverse, observation.e_per_hz[i] * inverse};
    const double power = bin.weight * (std::norm(bin.data[0]) + std::norm(bin.data[1]));
    if (!(psd > 0) || !std::isfinite(power)) return Error::kInvalidArgument;
  }
  if (count == 0) return Error::kInvalidArgument;
  return bins.first(count);
}

}  // namespace

Likelihood::Likelihood(const Observation& observation, Span<const Bin> bins)
    : layout_(observation), view_(observation.observatory), bins_(bins) {
  if (const auto& window = observation.window) {
    view_.earliest_s = window->rise_s() - observation.observatory.reference_time_s;
    view_.latest_s = window->fall_s() - observation.observatory.reference_time_s;
  }
  for (const Bin& bin : bins) {
    log_noise_evidence_ -= bin.weight * (std::norm(bin.data[0]) + std::norm(bin.data[1])) / 2;
  }
}

size_t Likelihood::workspace_size(const Observation& observation) {
  if (!validate(observation).ok()) return 0;
  return Arena::measure(
      [&](Arena& arena) { return arena.take<Bin>(observation.psd_per_hz.size()); });
}

Result<Likelihood> Likelihood::create(const Observation& observation, Arena& arena) {
  KNELL_TRY(validate(observation));
  const Span<Bin> storage = arena.take<Bin>(observation.psd_per_hz.size());
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  const Result<Span<Bin>> bins = fill_bins(observation, storage);
  KNELL_TRY(bins);
  prepare_bins(View(observation.observatory), *bins);
  return Likelihood(observation, *bins);
}

Span<WindowedSignal> Likelihood::take_windowed_signals(Arena& arena, size_t count) const {
  return arena.take_each(layout_.window ? count : 0,
                         [&] { return WindowedSignal(arena, layout_); });
}

size_t Likelihood::scratch_size(size_t worker_count) const {
  return Arena::measure([&](Arena& arena) { return take_windowed_signals(arena, worker_count); });
}

double Likelihood::evaluate_windowed(Span<const double> point, WindowedSignal& signal) const {
  const Span<const WindowedSignal::Channels> channels = signal.compute(point, bins_);
  double total = 0;
  for (size_t i = 0; i < bins_.size(); ++i) {
    for (size_t c = 0; c < 2; ++c) {
      const Complex h = channels[i][c];
      total += bins_[i].weight * (std::conj(h) * (bins_[i].data[c] - h / 2.0)).real();
    }
  }
  return total;
}

Status Likelihood::evaluate(Rows<const double> points, Span<double> log_likelihood_ratio,
                            Executor& executor, Arena scratch) const {
  KNELL_TRY(validate_points(points, log_likelihood_ratio.size()));
  if (!layout_.window) {
    evaluate_in_chunks(view_, bins_, points, log_likelihood_ratio, executor);
    return Ok{};
  }
  const Span<WindowedSignal> signals = take_windowed_signals(scratch, executor.worker_count());
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;
  executor.run(points.count(), [&](size_t i, size_t worker) {
    log_likelihood_ratio[i] = evaluate_windowed(points[i], signals[worker]);
  });
  return Ok{};
}

Status validate_points(Rows<const double> points, size_t result_count) {
  if (points.width() != kParameterCount || points.count() != result_count) {
    return Error::kSizeMismatch;
  }
  for (size_t i = 0; i < points.count(); ++i) {
    if (first_outside_domain(points[i]) != kParameterCount) return Error::kOutOfRange;
  }
  return Ok{};
}

void evaluate_in_chunks(const View& view, Span<const Bin> bins, Rows<const double> points,
                        Span<double> log_likelihood_ratio, Executor& executor) {
  const size_t chunk = kBundleSize * (1 + 1024 / (bins.size() + 64));
  for_each_chunk(executor, points.count(), chunk, [&](size_t first, size_t count, size_t) {
    evaluate_on_grid(view, bins, points.slice(first, count),
                     log_likelihood_ratio.subspan(first, count));
  });
}

}  // namespace knell::mbhb
