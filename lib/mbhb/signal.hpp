#pragma once

// IMRPhenomD, and a constellation's TDI response to it. The Fourier kernel is exp(-2 pi i f t).
// A point outside kDomain, or a frequency that is not positive, is Error::kOutOfRange.

#include <cstdint>

#include "lib/base/result.hpp"
#include "lib/detector/constellation.hpp"
#include "lib/mbhb/parameters.hpp"

namespace knell::mbhb {

/// Where the constellation is taken to be for a frequency f.
enum class Geometry : std::uint8_t {
  kBarycentre,  ///< At t(f), when f passes the barycentre, as BBHx and Triangle-BBH have it.
  kArrival,     ///< When f reaches the constellation, which is closer to the time-domain truth.
};

/// All that fixes a signal, but for the source.
struct Observatory {
  detector::Constellation constellation;
  int tdi_generation = 1;
  Geometry geometry = Geometry::kBarycentre;
  double reference_time_s = 0;  ///< What a coalescence time counts from.
  double time_origin_s = 0;     ///< Of the Fourier transform.
  /// Frequencies whose t(f) is before this are zero.
  double earliest_time_s = -math::kInfinity;
};

/// kInvalidArgument for a generation other than 1 or 2, or a number that is not finite.
Status validate(const Observatory& observatory);

/// The face-on strain is amplitude exp(-i [phase + 2 pi f t_c + 2 phi_c]). The phase and its slope
/// vanish at the peak frequency, and the amplitude above M f = 0.2.
struct Carrier {
  double amplitude_per_hz;
  double phase_rad;
  double time_s;  ///< t(f) - t_c.
};

Status phenomd(const Point& point, Span<const double> frequency_hz, Span<Carrier> carrier);

/// Where the merger-ringdown amplitude peaks (Khan et al. 2016, Eq. 20).
Result<double> peak_frequency_hz(const Point& point);

/// The Michelson channels in fractional frequency, per Hz.
struct Michelson {
  Complex x, y, z;
};

Status tdi_spectrum(const Observatory& observatory, const Point& point,
                    Span<const double> frequency_hz, Span<Michelson> spectrum);

}  // namespace knell::mbhb
