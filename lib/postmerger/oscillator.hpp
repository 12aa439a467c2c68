#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "lib/postmerger/waveform.hpp"

namespace knell::postmerger {

/// The feature of the spectrum that an oscillator stands for.
enum class Oscillator : std::uint8_t {
  kPeak,    ///< The remnant's quadrupole mode.
  kSpiral,  ///< Its short-lived spiral arms.
  k2m0,     ///< The quadrupole mode less the radial one.
  kHigh,    ///< Whatever lies above the peak.
};

/// Indexed by Oscillator.
inline constexpr std::array<std::string_view, kMaxOscillators> kOscillatorNames = {"peak", "spiral",
                                                                                   "2m0", "high"};

/// Indexed by Field. A parameter is named <field>_<oscillator>, as in "f_peak".
inline constexpr std::array<std::string_view, kFieldCount> kFieldNames = {
    "log10_amplitude", "log10_damping_time", "f", "alpha", "phase"};

inline constexpr std::string_view kMergerTimeName = "merger_time";

}  // namespace knell::postmerger
