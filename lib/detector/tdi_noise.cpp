#include "lib/detector/tdi_noise.hpp"

#include <cmath>

namespace knell::detector {
namespace {

using math::square;
using Family = Mission::Family;

/// The two noises of one link, in fractional frequency.
struct LinkNoise {
  LinkNoise(const Mission& mission, double f) {
    const double omega = math::kTwoPi * f;
    metrology = square(mission.metrology_m_per_root_hz * omega / data::kSpeedOfLightMPerS);
    acceleration =
        square(mission.acceleration_m_per_s2_root_hz / (omega * data::kSpeedOfLightMPerS));
    if (mission.family == Family::kTianQin) {
      acceleration *= 1 + 1e-4 / f;
    } else {
      metrology *= 1 + square(square(2e-3 / f));
      acceleration *= (1 + square(4e-4 / f)) * (1 + square(square(f / 8e-3)));
    }
  }

  double metrology, acceleration;
};

/// Phys. Rev. D 107, 064021, Table I, for 1/2, 1, 2 and 4 years.
constexpr std::array<std::array<double, 6>, 4> kTaijiConfusion = {
    {{-85.3498, -2.64899, -0.0699707, -0.478447, -0.334821, 0.0658353},
     {-85.4336, -2.46276, -0.183175, -0.884147, -0.427176, 0.128666},
     {-85.3919, -2.69735, -0.749294, -1.15302, -0.302761, 0.175521},
     {-85.5448, -3.23671, -1.64187, -1.14711, 0.0325887, 0.187854}}};

/// Eq. 6 of that paper, a sky-averaged sensitivity. Its logarithm is interpolated in ln(years).
double taiji_confusion(double f, double years) {
  if (f < 1e-4 || f > 1e-2) return 0;
  const double doublings = math::log(2 * years) / std::numbers::ln2;
  const auto row = static_cast<size_t>(std::clamp(doublings, 0.0, 2.0));
  const double fraction = doublings - static_cast<double>(row);
  const double x = math::log(f / 1e-3);
  double sum = 0;
  for (size_t i = kTaijiConfusion[row].size(); i-- > 0;) {
    sum =
        sum * x + (1 - fraction) * kTaijiConfusion[row][i] + fraction * kTaijiConfusion[row + 1][i];
  }
  return math::exp(sum);
}

/// arXiv:2108.01167, Eq. 85 and 86, with (1 + tanh x) / 2 = 1 / (1 + exp(-2 x)).
double lisa_confusion(double f, double years) {
  const double fall_hz = math::exp10(-0.25 * math::log10(years) - 2.7);
  const double knee_hz = math::exp10(-0.27 * math::log10(years) - 2.47);
  return 1.14e-44 * math::pow(f, -7.0 / 3) * math::exp(-math::pow(f / fall_hz, 1.8)) /
         (1 + math::exp(2 * (f - knee_hz) / 0.31e-3));
}

/// 4 sin^2 u, times 4 sin^2 2u in the second generation. The PSDs below leave it out.
double tdi_power(const TdiNoise& noise, double f) {
  return std::norm(tdi_factor(noise.mission.constellation, noise.tdi_generation, f));
}

double arm_phase_rad(const Mission& mission, double f) {
  return math::kTwoPi * f * mission.constellation.arm_s;
}

double instrument_ae(const Mission& mission, double f) {
  const LinkNoise link(mission, f);
  const double u = arm_phase_rad(mission, f);
  const double cos_u = math::cos(u);
  return 2 * ((2 + cos_u) * link.metrology +
              2 * (3 + 2 * cos_u + math::cos(2 * u)) * link.acceleration);
}

/// The fits are taken as sensitivities of A and E together, as PyCBC takes Taiji's.
double confusion_ae(const Mission& mission, double f, double years) {
  const auto fit = mission.family == Family::kTaiji ? taiji_confusion : lisa_confusion;
  const double u_squared = square(arm_phase_rad(mission, f));
  return 1.8 * u_squared / (1 + 0.6 * u_squared) * fit(f, years);
}

/// A table's row this near a null holds nothing but rounding, once the TDI factor is divided out.
bool is_on_null(const TdiNoise& noise, double f) {
  const double nulls = f / null_spacing_hz(noise.mission.constellation, noise.tdi_generation);
  return std::abs(nulls - std::round(nulls)) <= 1e-4 * std::min(nulls, 1.0);
}

/// A power law between the two rows around f. Without the TDI factor the PSD is smooth at nulls.
double tabulated_ae(const TdiNoise& noise, const NoiseTable& table, double f) {
  const Span<const double> rows_hz = table.frequency_hz;
  size_t below = table.row_below(f);
  size_t above = below + 1;
  while (below > 0 && is_on_null(noise, rows_hz[below])) --below;
  while (above + 1 < rows_hz.size() && is_on_null(noise, rows_hz[above])) ++above;
  const auto smooth = [&](size_t row) {
    return table.psd_per_hz[row] / tdi_power(noise, rows_hz[row]);
  };
  if (is_on_null(noise, rows_hz[below])) return smooth(above);
  if (is_on_null(noise, rows_hz[above])) return smooth(below);
  const double fraction =
      math::log(f / rows_hz[below]) / math::log(rows_hz[above] / rows_hz[below]);
  return smooth(below) * math::pow(smooth(above) / smooth(below), fraction);
}

}  // namespace

std::optional<Range> confusion_years(const Mission& mission) {
  if (mission.family == Family::kTianQin) return std::nullopt;
  return mission.family == Family::kTaiji ? Range{0.5, 4} : Range{0.25, 10};
}

Status TdiNoise::validate() const {
  if (tdi_generation != 1 && tdi_generation != 2) return Error::kInvalidArgument;
  if (confusion_years != 0) {
    const std::optional<Range> years = detector::confusion_years(mission);
    if (!years || !years->holds(confusion_years)) return Error::kOutOfRange;
  }
  if (!table) return Ok{};
  const auto on_null = [&](double f) { return is_on_null(*this, f); };
  if (!table->has_rows() || std::ranges::all_of(table->frequency_hz, on_null)) {
    return Error::kSizeMismatch;
  }
  return Ok{};
}

bool TdiNoise::covers(double frequency_hz) const {
  // A table made for these very bins may have had its frequencies rounded to six digits.
  constexpr double kRounding = 1e-5;
  return frequency_hz > 0 && (!table || (frequency_hz >= table->minimum_hz() * (1 - kRounding) &&
                                         frequency_hz <= table->maximum_hz() * (1 + kRounding)));
}

double TdiNoise::psd_ae(double frequency_hz) const {
  double smooth =
      table ? tabulated_ae(*this, *table, frequency_hz) : instrument_ae(mission, frequency_hz);
  if (confusion_years > 0) smooth += confusion_ae(mission, frequency_hz, confusion_years);
  return tdi_power(*this, frequency_hz) * smooth;
}

double TdiNoise::psd_t(double frequency_hz) const {
  const LinkNoise link(mission, frequency_hz);
  const double sin_squared = square(math::sin(arm_phase_rad(mission, frequency_hz) / 2));
  return tdi_power(*this, frequency_hz) * 8 * sin_squared *
         (link.metrology + 4 * sin_squared * link.acceleration);
}

Status tdi_psd(const TdiNoise& noise, double duration_s, size_t first_bin,
               Span<double> psd_per_hz) {
  KNELL_TRY(noise.validate());
  if (!(duration_s > 0)) return Error::kInvalidArgument;
  for (size_t i = 0; i < psd_per_hz.size(); ++i) {
    const double frequency_hz = static_cast<double>(first_bin + i) / duration_s;
    if (!noise.covers(frequency_hz)) return Error::kOutOfRange;
    psd_per_hz[i] = noise.psd_ae(frequency_hz);
  }
  return Ok{};
}

}  // namespace knell::detector
