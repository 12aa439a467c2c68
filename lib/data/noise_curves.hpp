#pragma once

#include <string_view>

#include "lib/base/span.hpp"

namespace knell::data {

/// A published sensitivity, as a one-sided PSD. See README.md here for sources and licence.
struct NoiseCurve {
  std::string_view name;
  std::string_view credit;
  Span<const double> frequency_hz;
  Span<const double> psd_per_hz;
};

/// aLIGO, aLIGO_O4_high, A+, AdV, KAGRA, ET-D, CE and NEMO.
Span<const NoiseCurve> noise_curves();

/// Null if none has exactly this name.
const NoiseCurve* find_noise_curve(std::string_view name);

}  // namespace knell::data
