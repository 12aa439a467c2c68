#pragma once

#include "lib/base/arena.hpp"
#include "lib/mbhb/grid.hpp"
#include "lib/mbhb/observation.hpp"

namespace knell::mbhb {

/// A source's A and E as a windowed slice of a time series has them.
///
/// Cutting a spectrum at the frequency that the slice starts with is wrong by an SNR of 15 for a
/// typical source. This convolves the spectrum with the window's transform instead. The spectrum is
/// taken on a finer grid, whose period leaves room to fade the signal out before it wraps round.
class WindowedSignal {
 public:
  using Channels = std::array<Complex, 2>;

  /// Of the observation, only the window, the observatory and the bins' range are used.
  WindowedSignal(Arena& arena, const Observation& observation);

  /// The signal on some of the observation's bins, without the common factor. It lasts until the
  /// next call.
  Span<const Channels> compute(Span<const double> point, Span<const Bin> bins);

 private:
  void compute_fine_spectrum(Span<const double> point);
  void compute_kernel();

  Window window_;
  Observatory centred_;  ///< With its time origin in the middle of the window.
  size_t refinement_;    ///< Fine bins in one of the observation's.
  size_t reach_;         ///< Of the kernel, in fine bins.
  Span<double> kernel_;
  Span<Channels> fine_;  ///< From the fine bin -reach_ on.
  Span<Channels> signal_;
};

}  // namespace knell::mbhb
