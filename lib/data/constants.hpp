#pragma once

namespace knell::data {

inline constexpr double kSpeedOfLightMPerS = 299792458;
inline constexpr double kDayS = 86400;
inline constexpr double kMegaparsecM = 3.085677581491367e22;

/// G Msun / c^2 and G Msun / c^3.
inline constexpr double kSolarMassM = 1476.6250380501247;
inline constexpr double kSolarMassS = 4.925490947641267e-6;

}  // namespace knell::data
