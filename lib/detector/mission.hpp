#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/detector/constellation.hpp"

namespace knell::detector {

struct Mission {
  /// Sets the shapes of the two noises, and the fit to the Galaxy's confusion noise.
  enum class Family : std::uint8_t { kTaiji, kLisa, kTianQin };

  std::string_view name;
  Family family = Family::kTaiji;
  Constellation constellation;  ///< With both phases 0, for the caller to set.
  double metrology_m_per_root_hz = 0;
  double acceleration_m_per_s2_root_hz = 0;
};

inline constexpr std::array<Mission, 4> kMissions = {{
    {"taiji", Mission::Family::kTaiji, {3e9 / data::kSpeedOfLightMPerS}, 8e-12, 3e-15},
    {"lisa", Mission::Family::kLisa, {2.5e9 / data::kSpeedOfLightMPerS}, 15e-12, 3e-15},  // SciRDv1
    {"lisa-sangria", Mission::Family::kLisa, {2.5e9 / data::kSpeedOfLightMPerS}, 7.9e-12, 2.4e-15},
    {"tianqin",
     Mission::Family::kTianQin,
     {std::numbers::sqrt3 * 1e8 / data::kSpeedOfLightMPerS, /*geocentric=*/true},
     1e-12,
     1e-15},
}};

/// By its name in lower case.
constexpr std::optional<Mission> find_mission(std::string_view name) {
  for (const Mission& mission : kMissions) {
    if (mission.name == name) return mission;
  }
  return std::nullopt;
}

}  // namespace knell::detector
