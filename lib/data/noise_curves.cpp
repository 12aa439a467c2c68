#include "lib/data/noise_curves.hpp"

#include <array>

namespace knell::data {
namespace {

enum class Stored { kPsd, kAsd };

/// A file's pairs of frequency and density, parted into columns while compiling.
template <size_t kNumberCount>
struct Columns {
  constexpr Columns(Stored stored, const double (&pairs)[kNumberCount]) {
    for (size_t row = 0; row < frequency_hz.size(); ++row) {
      const double density = pairs[2 * row + 1];
      frequency_hz[row] = pairs[2 * row];
      psd_per_hz[row] = stored == Stored::kAsd ? density * density : density;
    }
  }

  [[nodiscard]] constexpr NoiseCurve named(std::string_view name, std::string_view credit) const {
    return {name,
            credit,
            {frequency_hz.data(), frequency_hz.size()},
            {psd_per_hz.data(), psd_per_hz.size()}};
  }

  std::array<double, kNumberCount / 2> frequency_hz{};
  std::array<double, kNumberCount / 2> psd_per_hz{};
};

// clang-format off
constexpr Columns kAligo(Stored::kPsd, {
#include "lib/data/noise/aligo.inc"
});
constexpr Columns kAligoO4High(Stored::kAsd, {
#include "lib/data/noise/aligo_o4_high.inc"
});
constexpr Columns kAplus(Stored::kAsd, {
#include "lib/data/noise/aplus.inc"
});
constexpr Columns kAdv(Stored::kAsd, {
#include "lib/data/noise/adv.inc"
});
constexpr Columns kKagra(Stored::kAsd, {
#include "lib/data/noise/kagra.inc"
});
constexpr Columns kEtD(Stored::kAsd, {
#include "lib/data/noise/et_d.inc"
});
constexpr Columns kCe(Stored::kAsd, {
#include "lib/data/noise/ce.inc"
});
constexpr Columns kNemo(Stored::kPsd, {
#include "lib/data/noise/nemo.inc"
});
// clang-format on

constexpr std::array kCurves = {
    kAligo.named("aLIGO", "LIGO Scientific Collaboration, zero-detuned high-power design"),
    kAligoO4High.named("aLIGO_O4_high", "LIGO-T2000012"),
    kAplus.named("A+", "LIGO-T1500293"),
    kAdv.named("AdV", "LIGO-P1200087-v42"),
    kKagra.named("KAGRA", "LIGO-P1200087-v42"),
    kEtD.named("ET-D", "Einstein Telescope design study, et-gw.eu"),
    kCe.named("CE", "LIGO-P1600143"),
    kNemo.named("NEMO", "R. Ward, for the design of arXiv:2007.03128"),
};

}  // namespace

Span<const NoiseCurve> noise_curves() { return kCurves; }

const NoiseCurve* find_noise_curve(std::string_view name) {
  const auto* found = std::ranges::find(kCurves, name, &NoiseCurve::name);
  return found == kCurves.end() ? nullptr : found;
}

}  // namespace knell::data
