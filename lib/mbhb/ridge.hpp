#pragma once

#include <array>

#include "lib/mbhb/parameters.hpp"

namespace knell::mbhb {

/// The sheet on which a posterior lies, in the chart's coordinates.
///
/// An inspiral fixes a few phase coefficients precisely and leaves the mass ratio and the spins'
/// difference loose. The posterior is then a curved sheet over those two, so thin that chains do
/// not reach its ends. Measuring the other coordinates from the sheet flattens it, with a Jacobian
/// of 1.
class Ridge {
 public:
  static constexpr std::array<size_t, 2> kLoose = {kMassRatio, kChi2};
  static constexpr std::array<size_t, 3> kTight = {kChirpMass, kChi1, kCoalescenceTime};

  /// A flat sheet at zero.
  Ridge() = default;
  /// The polynomial through points on the sheet, continued level beyond them. Too few leave it
  /// flat.
  explicit Ridge(Rows<const double> coordinates);

  /// Adds `sign` times the sheet's height to the tight coordinates.
  void shift(double sign, Span<double> coordinates) const;

 private:
  static constexpr size_t kDegree = 4;
  static constexpr size_t kTermCount = (kDegree + 1) * (kDegree + 2) / 2;
  using Terms = std::array<double, kTermCount>;

  [[nodiscard]] Terms terms_at(Span<const double> coordinates) const;

  std::array<double, 2> middle_{};
  std::array<double, 2> inverse_half_width_{};
  std::array<Terms, kTight.size()> coefficients_{};
};

}  // namespace knell::mbhb
