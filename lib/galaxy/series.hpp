#pragma once

#include "lib/galaxy/summation.hpp"
#include "lib/mbhb/simulated_series.hpp"

namespace knell::galaxy {

/// A finished foreground: X, Y and Z over the middle half of a period, sampled so finely that any
/// segment can be interpolated from them.
class Series {
 public:
  /// For a sum that reaches this many bins.
  Series(Arena& arena, const Period& period, size_t bin_count);

  [[nodiscard]] size_t synthesis_scratch_size() const;
  Status synthesise(Span<const Coefficients> bins, Fourier& fourier, Arena scratch);

  /// Adds samples. As for a black hole, the signal is whole up to 0.9 of the Nyquist frequency and
  /// has nothing above that frequency itself. kOutOfRange if its filter would reach past the
  /// series.
  Status add_samples(const mbhb::Sampling& sampling, const mbhb::Channels& channels) const;

  /// The bins (first_bin + i) / duration_s of a segment.
  struct Bins {
    double start_s, duration_s;
    double time_origin_s;
    size_t first_bin, count;
  };

  /// kOutOfRange if the transform would be of over mbhb::kMaxSimulatedSamples.
  [[nodiscard]] Result<size_t> spectrum_scratch_size(const Bins& bins) const;

  /// Adds the Fourier integrals of A and E over the segment, which has no window.
  Status add_spectrum(const Bins& bins, Fourier& fourier, Arena scratch, Span<Complex> a_per_hz,
                      Span<Complex> e_per_hz) const;

 private:
  [[nodiscard]] Result<size_t> quadrature_steps(const Bins& bins) const;

  size_t transform_size_;
  double start_s_, step_s_;
  double highest_hz_;
  Span<detector::Vector3> samples_;
};

}  // namespace knell::galaxy
