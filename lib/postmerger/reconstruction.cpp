#include "lib/postmerger/reconstruction.hpp"

#include <cmath>

#include "lib/detector/network.hpp"
#include "lib/postmerger/waveform.hpp"

namespace knell::postmerger {
namespace {

using detector::Band;
using Quantiles = std::array<double, kReconstructionLevels.size()>;

/// The paper's number. With half of it, the fitting factor at SNR 8 scatters by 0.007.
constexpr size_t kMaxDraws = 1000;
constexpr size_t kMaxStoredSamples = size_t{1} << 23;
/// Transforms are the slow part and use one thread, so spectra take every fourth draw.
constexpr size_t kMaxSpectra = kMaxDraws / 4;
/// As many floats as fill a cache line.
constexpr size_t kChunk = 16;

size_t draw_limit(const Band& band) {
  return std::clamp<size_t>(kMaxStoredSamples / (band.sample_count / 2), 1, kMaxDraws);
}

/// The middle of part `index`, when `total` items are cut into `count` equal parts.
size_t evenly_spaced(size_t index, size_t count, size_t total) {
  return (2 * index + 1) * total / (2 * count);
}

/// A row of `plus`, `cross` or `amplitude` holds the draws' values at one time or frequency.
struct Scratch {
  Scratch(const Band& band, size_t draw_count, size_t worker_count, Arena& arena)
      : plus(arena.take_rows<float>(band.sample_count / 2, draw_count)),
        cross(arena.take_rows<float>(band.sample_count / 2, draw_count)),
        amplitude(arena.take_rows<float>(band.bin_count(), std::min(draw_count, kMaxSpectra))),
        waveforms(arena.take_rows<Complex>(worker_count, band.sample_count / 2)),
        buffers(band, arena) {}

  Rows<float> plus;
  Rows<float> cross;
  Rows<float> amplitude;
  Rows<Complex> waveforms;
  detector::TransformBuffers buffers;
};

/// Interpolated between order statistics, as NumPy does. Reorders the values.
Quantiles quantiles_of(Span<float> values) {
  Quantiles result{};
  float* unordered = values.begin();
  for (size_t level = 0; level < result.size(); ++level) {
    const double position = kReconstructionLevels[level] * static_cast<double>(values.size() - 1);
    float* below = values.begin() + static_cast<size_t>(position);
    std::nth_element(unordered, below, values.end());
    const double above =
        below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    result[level] = *below + (position - std::floor(position)) * (above - *below);
    unordered = below;
  }
  return result;
}

void store_waveforms(const Band& band, Rows<const double> draws, Executor& executor,
                     const Scratch& scratch) {
  const size_t used = scratch.plus.width();
  for_each_chunk(executor, used, kChunk, [&](size_t first, size_t count, size_t worker) {
    const Span<Complex> h = scratch.waveforms[worker];
    for (size_t d = first; d < first + count; ++d) {
      // It cannot fail: `reconstruct` has checked the draws.
      (void)waveform(draws[evenly_spaced(d, used, draws.count())], band.sample_rate_hz, h);
      for (size_t n = 0; n < h.size(); ++n) {
        scratch.plus[n][d] = static_cast<float>(h[n].real());
        scratch.cross[n][d] = static_cast<float>(h[n].imag());
      }
    }
  });
}

void store_amplitudes(const Band& band, Fourier& fourier, const Scratch& scratch) {
  for (size_t s = 0; s < scratch.amplitude.width(); ++s) {
    const size_t d = evenly_spaced(s, scratch.amplitude.width(), scratch.plus.width());
    for (size_t n = 0; n < scratch.plus.count(); ++n) {
      scratch.buffers.samples[n] = Complex(scratch.plus[n][d], scratch.cross[n][d]);
    }
    fourier.forward(scratch.buffers.samples, scratch.buffers.bins);
    for (size_t i = 0; i < band.bin_count(); ++i) {
      scratch.amplitude[i][s] =
          static_cast<float>(detector::amplitude_per_hz(band, scratch.buffers.bins, i));
    }
  }
}

void write_quantiles(const Scratch& scratch, Executor& executor, const Reconstruction& result) {
  // The band has fewer bins than the waveform has samples, so one loop serves both.
  for_each_chunk(executor, scratch.plus.count(), kChunk, [&](size_t first, size_t count, size_t) {
    for (size_t i = first; i < first + count; ++i) {
      const Quantiles plus = quantiles_of(scratch.plus[i]);
      const Quantiles cross = quantiles_of(scratch.cross[i]);
      for (size_t row = 0; row < plus.size(); ++row) {
        result.strain[row][i] = {plus[row], cross[row]};
      }
      if (i >= scratch.amplitude.count()) continue;
      const Quantiles amplitude = quantiles_of(scratch.amplitude[i]);
      for (size_t row = 0; row < plus.size(); ++row) {
        result.amplitude_per_hz[row][i] = amplitude[row];
      }
    }
  });
}

}  // namespace

size_t reconstruction_scratch_size(const Band& band, size_t worker_count) {
  return Arena::measure(
      [&](Arena& arena) { return Scratch(band, draw_limit(band), worker_count, arena); });
}

Status reconstruct(const Band& band, Rows<const double> draws, Fourier& fourier, Executor& executor,
                   Arena scratch, const Reconstruction& result) {
  const size_t levels = kReconstructionLevels.size();
  if (draws.count() == 0 || !is_point_size(draws.width()) || result.strain.count() != levels ||
      result.strain.width() != band.sample_count / 2 || result.amplitude_per_hz.count() != levels ||
      result.amplitude_per_hz.width() != band.bin_count()) {
    return Error::kSizeMismatch;
  }
  // An empty waveform checks a draw and costs nothing.
  for (size_t d = 0; d < draws.count(); ++d) KNELL_TRY(waveform(draws[d], band.sample_rate_hz, {}));
  const size_t used = std::min(draws.count(), draw_limit(band));
  const Scratch arrays(band, used, executor.worker_count(), scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;

  store_waveforms(band, draws, executor, arrays);
  store_amplitudes(band, fourier, arrays);
  write_quantiles(arrays, executor, result);
  return Ok{};
}

}  // namespace knell::postmerger
