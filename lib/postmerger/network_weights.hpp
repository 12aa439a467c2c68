#pragma once

#include <cstdint>

#include "lib/base/arena.hpp"
#include "lib/base/result.hpp"
#include "lib/detector/observation.hpp"
#include "lib/math/fourier.hpp"
#include "lib/math/lane_fft.hpp"
#include "lib/postmerger/gate.hpp"

namespace knell::postmerger {

/// All that the detectors say about one frequency. With Z the transform of h+ + i hx, P = Z(f) and
/// Q = Z(-f), it adds
///
///   Re(data_positive P + data_negative Q)                 to (d|h), and
///   power (|P|^2 + |Q|^2) + 2 Re(cross_power P Q)         to (h|h).
struct BinWeights {
  std::complex<float> data_positive;
  std::complex<float> data_negative;
  std::complex<float> cross_power;
  float power = 0;
  std::uint32_t positive_position = 0;  ///< Of P in the lane FFT's output.
  std::uint32_t negative_position = 0;  ///< Of Q.
};

/// A kernel takes this many hidden modes at a time.
inline constexpr size_t kModeGroup = 6;

/// A network's data, noise and fixed responses, folded into weights on the bins of a lane FFT.
struct NetworkWeights {
  /// `gates` has one for each detector, or none.
  NetworkWeights(Arena& arena, const detector::Band& band, Span<const Gate> gates);

  /// The scratch that `fold` needs.
  static size_t scratch_size(const detector::Band& band);

  Status fold(Span<const detector::Observation> observations, Span<const Gate> gates,
              Fourier& fourier, Arena scratch);

  /// The waveform's samples, from the merger to the segment's end.
  [[nodiscard]] size_t waveform_length() const { return band.sample_count / 2; }

  /// The lane FFT's bin that `bins` starts at. The rest follow in order, and then the modes.
  [[nodiscard]] size_t first_bin() const {
    return fft.size() == band.sample_count ? band.first_bin : 0;
  }

  detector::Band band;
  math::LaneFftPlan fft;
  Span<BinWeights> bins;
  /// `bins` itself, if those are the segment's own. Otherwise its data weights hold the further
  /// lags that a merger reaches when it is up to a quarter of the segment from the centre.
  Span<BinWeights> shiftable_bins;
  /// The gates' modes, padded with zeros to whole groups. Each acts as one more bin, of negative
  /// power and no data, whose P and Q are both the waveform's product with it.
  Rows<float> hidden_modes;
  /// Kernels measure strain in this unit, which keeps their floats near 1.
  double strain_unit = 0;
};

}  // namespace knell::postmerger
