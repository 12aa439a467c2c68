#include "lib/detector/network.hpp"

#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell::detector {
namespace {

struct Scratch {
  Scratch(const Band& band, Arena& arena)
      : buffers(band, arena),
        a(arena.take<Complex>(band.bin_count())),
        b(arena.take<Complex>(band.bin_count())) {}

  TransformBuffers buffers;
  Span<Complex> a;
  Span<Complex> b;
};

/// Inner products of two waveforms, summed over the detectors.
struct Products {
  double aa = 0;
  double ab = 0;
  double bb = 0;
};

Result<Products> network_products(const Band& band, Span<const Observation> network,
                                  Span<const Complex> a, Span<const Complex> b, Fourier& fourier,
                                  Arena arena) {
  const Scratch seen(band, arena);
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  Products total;
  for (const Observation& detector : network) {
    if (detector.psd_per_hz.size() != band.bin_count()) return Error::kSizeMismatch;
    KNELL_TRY(project(band, detector.response, a, fourier, seen.buffers, seen.a));
    KNELL_TRY(project(band, detector.response, b, fourier, seen.buffers, seen.b));
    total.aa += inner_product(band, seen.a, seen.a, detector.psd_per_hz);
    total.ab += inner_product(band, seen.a, seen.b, detector.psd_per_hz);
    total.bb += inner_product(band, seen.b, seen.b, detector.psd_per_hz);
  }
  return total;
}

}  // namespace

double inner_product(const Band& band, Span<const Complex> a, Span<const Complex> b,
                     Span<const double> psd_per_hz) {
  double total = 0;
  for (size_t i = 0; i < band.bin_count(); ++i) {
    total += (a[i].real() * b[i].real() + a[i].imag() * b[i].imag()) / psd_per_hz[i];
  }
  return 4 * total / band.duration_s();
}

Status project(const Band& band, const Response& response, Span<const Complex> waveform,
               Fourier& fourier, const TransformBuffers& buffers, Span<Complex> signal_per_hz) {
  if (waveform.size() > band.sample_count || signal_per_hz.size() != band.bin_count()) {
    return Error::kSizeMismatch;
  }
  fill(buffers.samples, Complex());
  for (size_t n = 0; n < waveform.size(); ++n) {
    const Complex h = waveform[n];
    buffers.samples[n] = response.f_plus * h.real() + response.f_cross * h.imag();
  }
  buffers.to_spectrum(band, fourier, signal_per_hz);
  for (size_t i = 0; i < band.bin_count(); ++i) {
    signal_per_hz[i] *= math::phasor(-band.frequency_hz(i) * response.arrival_s);
  }
  return Ok{};
}

// With z = h+ + i hx, |z(f)|^2 + |z(-f)|^2 = 2 (|h+(f)|^2 + |hx(f)|^2).
double amplitude_per_hz(const Band& band, Span<const Complex> bins, size_t index) {
  const size_t k = band.first_bin + index;
  const double power = std::norm(bins[k]) + std::norm(bins[band.sample_count - k]);
  return std::sqrt(power) / 2 / band.sample_rate_hz;
}

Status amplitude_spectrum(const Band& band, Span<const Complex> waveform, Fourier& fourier,
                          const TransformBuffers& buffers, Span<double> spectrum_per_hz) {
  if (waveform.size() > band.sample_count || spectrum_per_hz.size() != band.bin_count()) {
    return Error::kSizeMismatch;
  }
  fill(buffers.samples, Complex());
  copy(waveform, buffers.samples);
  fourier.forward(buffers.samples, buffers.bins);
  for (size_t i = 0; i < band.bin_count(); ++i) {
    spectrum_per_hz[i] = amplitude_per_hz(band, buffers.bins, i);
  }
  return Ok{};
}

size_t network_scratch_size(const Band& band) {
  return Arena::measure([&](Arena& arena) { return Scratch(band, arena); });
}

Result<double> network_snr(const Band& band, Span<const Observation> network,
                           Span<const Complex> waveform, Fourier& fourier, Arena scratch) {
  const Result<Products> products = network_products(band, network, waveform, {}, fourier, scratch);
  KNELL_TRY(products);
  return std::sqrt(products->aa);
}

Result<double> fitting_factor(const Band& band, Span<const Observation> network,
                              Span<const Complex> a, Span<const Complex> b, Fourier& fourier,
                              Arena scratch) {
  const Result<Products> products = network_products(band, network, a, b, fourier, scratch);
  KNELL_TRY(products);
  if (!(products->aa > 0 && products->bb > 0)) return Error::kInvalidArgument;
  return products->ab / std::sqrt(products->aa) / std::sqrt(products->bb);
}

}  // namespace knell::detector
