#include "lib/postmerger/network_weights.hpp"

#include <bit>
#include <cmath>

#include "lib/math/elementary.hpp"

namespace knell::postmerger {
namespace {

/// The oscillator kernel fills this many samples at a time.
constexpr size_t kMinFftSize = 256;

size_t fft_size(const detector::Band& band) {
  const size_t count = band.sample_count;
  if (count % kMinFftSize == 0 && math::LaneFftPlan::is_smooth(count)) return count;
  return std::max(kMinFftSize, std::bit_ceil(count));
}

/// Whether the lane FFT's bins are the segment's own.
bool is_native(const detector::Band& band) { return fft_size(band) == band.sample_count; }

/// Weights on every bin of a transform, with -f stored at size - k.
struct SignedWeights {
  Span<Complex> data, shiftable_data, power, cross_power, lags;

  SignedWeights(Arena& arena, size_t size)
      : data(arena.take<Complex>(size)),
        shiftable_data(arena.take<Complex>(size)),
        power(arena.take<Complex>(size)),
        cross_power(arena.take<Complex>(size)),
        lags(arena.take<Complex>(size)) {}
};

/// The detector sees h(f) = dt exp(-2 pi i f t_arrival) (g P + conj(g Q)), g = (F+ - i Fx) / 2.
void add_detector(const detector::Band& band, const detector::Observation& observation,
                  const SignedWeights& weights) {
  const detector::Response& response = observation.response;
  const Complex gain = Complex(response.f_plus, -response.f_cross) / (2 * band.sample_rate_hz);
  for (size_t i = 0; i < band.bin_count(); ++i) {
    const size_t positive = band.first_bin + i;
    const size_t negative = band.sample_count - positive;
    const double weight = 4 / (band.duration_s() * observation.psd_per_hz[i]);
    const Complex delay = math::phasor(-band.frequency_hz(i) * response.arrival_s);
    const Complex filter = weight * std::conj(observation.strain_per_hz[i]) * delay;
    weights.data[positive] += filter * gain;
    weights.data[negative] += std::conj(filter) * gain;
    for (const size_t k : {positive, negative}) {
      weights.power[k] += weight * std::norm(gain);
      weights.cross_power[k] += weight * gain * gain;
    }
  }
}

/// Moves weights from the segment's bins to the lane FFT's. In the time domain they act on lags
/// shorter than the waveform alone, so any longer transform with the same lags is exact.
void regrid(Span<Complex> weights, size_t sample_count, Span<Complex> lags, Fourier& fourier) {
  fourier.forward(weights.first(sample_count), lags.first(sample_count));
  const size_t reach = sample_count / 2;
  std::copy_backward(lags.begin() + sample_count - reach + 1, lags.begin() + sample_count,
                     lags.end());
  std::fill(lags.begin() + reach, lags.end() - reach + 1, Complex());
  fourier.backward(lags, weights);
  for (Complex& weight : weights) weight /= static_cast<double>(weights.size());
}

/// Likewise, but with the lags continued periodically to both sides of the waveform's.
void regrid_periodically(Span<const Complex> weights, size_t sample_count, Span<Complex> lags,
                         Fourier& fourier, Span<Complex> regridded) {
  const Span<Complex> period = regridded.first(sample_count);
  fourier.forward(weights.first(sample_count), period);
  const size_t size = lags.size();
  // The lags that no usable merger time reaches fade out, so that the ends meet without ringing.
  const auto margin = static_cast<double>(size - sample_count) / 2;
  const size_t negative_count = size / 2 - sample_count / 4;
  for (size_t n = 0; n < size; ++n) {
    const double depth =
        std::min(1.0, (static_cast<double>(std::min(n, size - 1 - n)) + 0.5) / margin);
    const double fade = math::square(math::sin(depth * math::kPi / 2));
    // The lag is n - negative_count, made positive by whole periods.
    const Complex value = period[(n + (sample_count - 1) * negative_count) % sample_count];
    lags[(n + size - negative_count) % size] = fade / static_cast<double>(size) * value;
  }
  fourier.backward(lags, regridded);
}

size_t mode_count(Span<const Gate> gates) {
  size_t count = 0;
  for (const Gate& gate : gates) count += gate.hidden_modes.count();
  return count;
}

size_t frequency_count(const detector::Band& band) {
  return is_native(band) ? band.bin_count() : fft_size(band) / 2 + 1;
}

/// If a mode's product with h+ + i hx is X, then (u|h) = 2 Re(g X), whose square (h|h) loses.
void add_modes(Span<const detector::Observation> observations, Span<const Gate> gates,
               const NetworkWeights& weights) {
  size_t row = 0;
  for (size_t d = 0; d < gates.size(); ++d) {
    const detector::Response& response = observations[d].response;
    const Complex gain = Complex(response.f_plus, -response.f_cross) / 2.0;
    for (size_t k = 0; k < gates[d].hidden_modes.count(); ++k, ++row) {
      std::ranges::transform(
          gates[d].hidden_modes[k], weights.hidden_modes[row].begin(),
          [&](double weight) { return static_cast<float>(weights.strain_unit * weight); });
      BinWeights bin;
      bin.cross_power = -gain * gain;
      bin.power = static_cast<float>(-std::norm(gain));
      bin.positive_position = static_cast<std::uint32_t>(weights.fft.size() + row);
      bin.negative_position = bin.positive_position;
      weights.bins[frequency_count(weights.band) + row] = bin;
      weights.shiftable_bins[frequency_count(weights.band) + row] = bin;
    }
  }
}

}  // namespace

NetworkWeights::NetworkWeights(Arena& arena, const detector::Band& band, Span<const Gate> gates)
    : band(band),
      fft(arena, fft_size(band)),
      bins(arena.take<BinWeights>(frequency_count(band) + mode_count(gates))),
      shiftable_bins(is_native(band)
                         ? bins
                         : arena.take<BinWeights>(frequency_count(band) + mode_count(gates))),
      hidden_modes(
          arena.take_rows<float>(round_up(mode_count(gates), kModeGroup), waveform_length())) {}

size_t NetworkWeights::scratch_size(const detector::Band& band) {
  return Arena::measure([&](Arena& arena) { return SignedWeights(arena, fft_size(band)); });
}

Status NetworkWeights::fold(Span<const detector::Observation> observations, Span<const Gate> gates,
                            Fourier& fourier, Arena scratch) {
  const SignedWeights weights(scratch, fft.size());
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;
  for (const auto& observation : observations) add_detector(band, observation, weights);

  double total_power = 0;
  for (const Complex& power : weights.power) total_power += power.real();
  if (!(total_power > 0) || !std::isfinite(total_power)) return Error::kInvalidArgument;
  strain_unit = 1 / std::sqrt(total_power);

  if (!is_native(band)) {
    regrid_periodically(weights.data, band.sample_count, weights.lags, fourier,
                        weights.shiftable_data);
    for (const Span<Complex> array : {weights.data, weights.power, weights.cross_power}) {
      regrid(array, band.sample_count, weights.lags, fourier);
    }
  }
  fft.initialise();
  for (size_t i = 0; i < frequency_count(band); ++i) {
    const size_t positive = first_bin() + i;
    const size_t negative = (fft.size() - positive) % fft.size();
    // At 0 and at the Nyquist frequency, P and Q are one bin, which must count once.
    const double share = positive == negative ? 0.5 : 1;
    bins[i].data_positive = share * strain_unit * weights.data[positive];
    bins[i].data_negative = share * strain_unit * weights.data[negative];
    bins[i].cross_power = share / total_power * weights.cross_power[positive];
    bins[i].power = static_cast<float>(share / total_power * weights.power[positive].real());
    bins[i].positive_position = fft.positions[positive];
    bins[i].negative_position = fft.positions[negative];
    if (is_native(band)) continue;
    shiftable_bins[i] = bins[i];
    shiftable_bins[i].data_positive = share * strain_unit * weights.shiftable_data[positive];
    shiftable_bins[i].data_negative = share * strain_unit * weights.shiftable_data[negative];
  }
  add_modes(observations, gates, *this);
  return Ok{};
}

}  // namespace knell::postmerger
