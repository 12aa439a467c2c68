#include "lib/mbhb/windowed_signal.hpp"

#include <cmath>

namespace knell::mbhb {
namespace {

/// A day before merger, one frequency lasts for hours. The fade must be far slower than that.
constexpr double kLeastPaddingS = 3 * data::kDayS;

Observatory centred_on_window(const Observation& observation) {
  Observatory observatory = observation.observatory;
  observatory.time_origin_s = observation.window->start_s + observation.duration_s / 2;
  observatory.earliest_time_s = -math::kInfinity;
  return observatory;
}

}  // namespace

WindowedSignal::WindowedSignal(Arena& arena, const Observation& observation)
    : window_(*observation.window),
      centred_(centred_on_window(observation)),
      refinement_(1 + static_cast<size_t>(std::ceil(kLeastPaddingS / observation.duration_s))),
      reach_(Window::kReachBins * refinement_),
      kernel_(arena.take_uninitialised<double>(2 * reach_ + 1)),
      fine_(arena.take_uninitialised<Channels>(
          2 * reach_ + (observation.first_bin + observation.psd_per_hz.size()) * refinement_)),
      signal_(arena.take_uninitialised<Channels>(observation.psd_per_hz.size())) {}

// The window's transform times the fine bins' width: a box's sinc, times a Gaussian.
void WindowedSignal::compute_kernel() {
  const double step_hz = 1 / (window_.duration_s * static_cast<double>(refinement_));
  const double box_s = window_.fall_s() - window_.rise_s();
  kernel_[reach_] = box_s * step_hz;
  for (size_t j = 1; j <= reach_; ++j) {
    const double f = step_hz * static_cast<double>(j);
    const double box = math::phasor(f * box_s / 2).imag() / (math::kPi * f);
    const double smoothing = math::exp(-2 * math::square(math::kPi * window_.sigma_s() * f));
    kernel_[reach_ + j] = kernel_[reach_ - j] = box * smoothing * step_hz;
  }
}

void WindowedSignal::compute_fine_spectrum(Span<const double> point) {
  const View view(centred_);
  const double period_s = window_.duration_s * static_cast<double>(refinement_);
  const double middle_s = centred_.time_origin_s - centred_.reference_time_s;
  // The signal is half faded half way through the padding, on either side.
  const double fade_sigma_s = (period_s - window_.duration_s) / 12;
  const double end_hz = highest_frequency_hz(point);
  fill(fine_, Channels{});

  constexpr size_t kBatch = 128;
  std::array<Bin, kBatch> storage;
  std::array<Wave, kBatch> waves;
  std::array<Michelson, kBatch> signal;
  std::array<double, kBatch> fades{};
  for (size_t first = 1; reach_ + first < fine_.size(); first += kBatch) {
    const Span<Bin> bins(storage.data(), std::min(kBatch, fine_.size() - reach_ - first));
    for (size_t i = 0; i < bins.size(); ++i) {
      bins[i].frequency_hz = static_cast<double>(first + i) / period_s;
    }
    if (bins[0].frequency_hz > end_hz) break;
    prepare_bins(view, bins);
    trace_wave(view, point, bins, absl::MakeSpan(waves));
    trace_signal(view, point, bins, absl::MakeSpan(signal));
    for (size_t i = 0; i < bins.size(); ++i) {
      fades[i] = (period_s / 2 - std::abs(waves[i].time_s - middle_s)) / fade_sigma_s;
    }
    math::normal_cdf(fades, absl::MakeSpan(fades));
    for (size_t i = 0; i < bins.size(); ++i) {
      if (fades[i] < 1e-20) continue;
      const Complex factor = fades[i] * common_factor(centred_, bins[i].frequency_hz);
      const auto& [x, y, z] = signal[i];
      fine_[reach_ + first + i] = {factor * detector::channel_a(x, y, z),
                                   factor * detector::channel_e(x, y, z)};
    }
  }
  // The series is real, and the kernel reaches to negative frequencies.
  for (size_t j = 1; j <= reach_; ++j) {
    fine_[reach_ - j] = {std::conj(fine_[reach_ + j][0]), std::conj(fine_[reach_ + j][1])};
  }
}

Span<const WindowedSignal::Channels> WindowedSignal::compute(Span<const double> point,
                                                             Span<const Bin> bins) {
  compute_kernel();
  compute_fine_spectrum(point);
  for (size_t i = 0; i < bins.size(); ++i) {
    const auto index = static_cast<size_t>(std::round(bins[i].frequency_hz * window_.duration_s));
    const Channels* nearby = &fine_[index * refinement_];
    Channels sum{};
    for (size_t j = 0; j < kernel_.size(); ++j) {
      sum[0] += kernel_[j] * nearby[j][0];
      sum[1] += kernel_[j] * nearby[j][1];
    }
    const Complex factor = common_factor(centred_, bins[i].frequency_hz);
    const Complex inverse = std::conj(factor) / std::norm(factor);
    signal_[i] = {sum[0] * inverse, sum[1] * inverse};
  }
  return signal_.first(bins.size());
}

}  // namespace knell::mbhb
