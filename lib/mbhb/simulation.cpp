#include "lib/mbhb/simulation.hpp"

#include <cmath>

#include "lib/detector/noise.hpp"

namespace knell::mbhb {
namespace {

constexpr size_t kChunk = 256;

}  // namespace

Status channel_spectrum(const Observatory& observatory, const Point& point,
                        const detector::Vector3& weights, double duration_s, size_t first_bin,
                        Span<Complex> spectrum_per_hz) {
  std::array<double, kChunk> frequency_hz{};
  std::array<Michelson, kChunk> michelson{};
  for (size_t first = 0; first < spectrum_per_hz.size(); first += kChunk) {
    const size_t count = std::min(kChunk, spectrum_per_hz.size() - first);
    for (size_t i = 0; i < count; ++i) {
      frequency_hz[i] = static_cast<double>(first_bin + first + i) / duration_s;
    }
    KNELL_TRY(
        tdi_spectrum(observatory, point, {frequency_hz.data(), count}, {michelson.data(), count}));
    for (size_t i = 0; i < count; ++i) {
      const auto& [x, y, z] = michelson[i];
      spectrum_per_hz[first + i] = weights[0] * x + weights[1] * y + weights[2] * z;
    }
  }
  return Ok{};
}

Status signal_spectrum(const Observatory& observatory, const Point& point, double duration_s,
                       size_t first_bin, Span<Complex> a_per_hz, Span<Complex> e_per_hz) {
  if (a_per_hz.size() != e_per_hz.size()) return Error::kSizeMismatch;
  const auto& weights = detector::kOrthogonalChannels;
  KNELL_TRY(channel_spectrum(observatory, point, weights[0], duration_s, first_bin, a_per_hz));
  return channel_spectrum(observatory, point, weights[1], duration_s, first_bin, e_per_hz);
}

Status add_spectrum_noise(Span<const double> psd_per_hz, double duration_s, std::uint64_t seed,
                          Span<Complex> a_per_hz, Span<Complex> e_per_hz) {
  const std::array spectra = {a_per_hz, e_per_hz};
  if (a_per_hz.size() != psd_per_hz.size() || e_per_hz.size() != psd_per_hz.size()) {
    return Error::kSizeMismatch;
  }
  for (size_t channel = 0; channel < spectra.size(); ++channel) {
    Random random({seed}, Purpose::kDetectorNoise, channel);
    for (size_t i = 0; i < psd_per_hz.size(); ++i) {
      const double psd = psd_per_hz[i] == math::kInfinity ? 0 : psd_per_hz[i];
      spectra[channel][i] += detector::draw_noise_bin(psd, duration_s, random);
    }
  }
  return Ok{};
}

}  // namespace knell::mbhb
