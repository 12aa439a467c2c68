#pragma once

#include "lib/math/lane_fft.hpp"
#include "lib/mbhb/likelihood.hpp"

namespace knell::mbhb {

/// How well a binary's masses and spins fit the data at their best arrival time, whatever the sky.
struct Match {
  double snr_squared = 0;  ///< With a free complex amplitude in each channel.
  double arrival_s = 0;    ///< Of the peak frequency at the constellation, from the reference time.
};

/// The sky-averaged size of a channel's response, without the common factor, at u = 2 pi f L.
inline double typical_response(double arm_phase_rad) {
  return arm_phase_rad / std::sqrt(1 + 0.6 * arm_phase_rad * arm_phase_rad);
}
inline double typical_response(double arm_s, double frequency_hz) {
  return typical_response(math::kTwoPi * frequency_hz * arm_s);
}

/// Matched filtering with one template in each SIMD lane, and all arrival times by one FFT.
class TemplateMatcher {
 public:
  /// Arrival times are sought within `arrival_s`.
  TemplateMatcher(Arena& arena, const Likelihood& likelihood, Range arrival_s, size_t worker_count);
  void initialise();

  /// Only the templates' masses and spins are read.
  void match(Rows<const double> templates, Span<Match> matches, Executor& executor) const;

  /// What the kernel needs of one bin.
  struct Filter {
    std::array<Complex, 2> data;  ///< Weighted, and shifted to the middle of the times.
    double power;
    size_t block;
  };

  /// The times sought are few, so neighbouring bins are summed in blocks before the transform.
  struct Layout {
    Layout(const Likelihood& likelihood, Range arrival_s);

    double middle_s, half_range_s;
    size_t bins_per_block, fft_size;
    double lag_s;  ///< The transform's step in time.
  };

 private:
  Likelihood likelihood_;
  Layout layout_;
  math::LaneFftPlan fft_;
  Span<Filter> filters_;
  Rows<float> series_;  ///< Both channels, for each worker.
};

}  // namespace knell::mbhb
