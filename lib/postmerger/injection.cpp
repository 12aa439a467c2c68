#include "lib/postmerger/injection.hpp"

#include <cmath>

#include "lib/detector/network.hpp"

namespace knell::postmerger {
namespace {

using detector::Band;

struct Scratch {
  Scratch(const Band& band, Arena& arena)
      : buffers(band, arena),
        spectrum(arena.take<Complex>(detector::full_band(band).bin_count())),
        psd(arena.take<double>(band.bin_count())) {}

  detector::TransformBuffers buffers;
  Span<Complex> spectrum;
  Span<double> psd;
};

Result<double> snr_of(const Injection& injection, Span<const Complex> waveform, Fourier& fourier,
                      const Scratch& scratch) {
  const Band& band = injection.band;
  const Span<Complex> signal = scratch.spectrum.subspan(0, band.bin_count());
  double total = 0;
  for (const Instrument& instrument : injection.instruments) {
    KNELL_TRY(interpolate_psd(instrument.noise, band, scratch.psd));
    KNELL_TRY(project(band, instrument.response, waveform, fourier, scratch.buffers, signal));
    total += inner_product(band, signal, signal, scratch.psd);
  }
  return std::sqrt(total);
}

Status write_segment(const Injection& injection, size_t index, Span<const Complex> waveform,
                     Fourier& fourier, const Scratch& scratch, Span<double> strain) {
  const Band band = detector::full_band(injection.band);
  const Instrument& instrument = injection.instruments[index];
  KNELL_TRY(
      project(band, instrument.response, waveform, fourier, scratch.buffers, scratch.spectrum));
  if (injection.noise_seed) {
    Random random({*injection.noise_seed}, Purpose::kDetectorNoise, index);
    KNELL_TRY(add_noise(instrument.noise, band, random, scratch.spectrum));
  }
  scratch.buffers.to_series(band, scratch.spectrum, fourier, strain);
  return Ok{};
}

}  // namespace

size_t injection_scratch_size(const Injection& injection) {
  return Arena::measure([&](Arena& arena) { return Scratch(injection.band, arena); });
}

Result<Injected> inject(const Injection& injection, Span<Complex> waveform, Fourier& fourier,
                        Arena scratch, Rows<double> strain) {
  const size_t sample_count = injection.band.sample_count;
  if (waveform.size() != sample_count / 2 || strain.width() != sample_count ||
      strain.count() != injection.instruments.size()) {
    return Error::kSizeMismatch;
  }
  const Scratch arrays(injection.band, scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;

  const Result<double> unscaled_snr = snr_of(injection, waveform, fourier, arrays);
  KNELL_TRY(unscaled_snr);
  const double scale =
      injection.network_snr ? *injection.network_snr / *unscaled_snr : injection.scale;
  const Injected injected = {scale, scale * *unscaled_snr};
  if (scale < 0 || !std::isfinite(injected.network_snr)) return Error::kInvalidArgument;

  for (Complex& h : waveform) h *= scale;
  for (size_t index = 0; index < strain.count(); ++index) {
    KNELL_TRY(write_segment(injection, index, waveform, fourier, arrays, strain[index]));
  }
  return injected;
}

}  // namespace knell::postmerger
