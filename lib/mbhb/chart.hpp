#pragma once

#include "lib/math/prior.hpp"
#include "lib/mbhb/grid.hpp"
#include "lib/mbhb/ridge.hpp"

namespace knell::mbhb {

/// The parameters that do not enter linearly.
inline constexpr std::array kShapeParameters = {kChirpMass,       kMassRatio, kChi1,     kChi2,
                                                kCoalescenceTime, kLatitude,  kLongitude};
inline constexpr size_t kShapeCount = kShapeParameters.size();
inline constexpr size_t kLatitudeCoordinate = 5;
inline constexpr size_t kLongitudeCoordinate = 6;

/// With the amplitudes integrated out, a point has the chart's coordinates and then two scale
/// coordinates (see AmplitudePrior).
inline constexpr size_t kCollapsedCount = kShapeCount + 2;

/// Coordinates in which a mode is nearly Gaussian: ln(chirp mass), delta = (m1 - m2) / M, chi_PN,
/// (chi1 - chi2) / 2, the time at which a loud frequency reaches the constellation, and the sky.
/// With an isotropic prior that is the detector's sky, where the modes and the plane lie squarely.
/// Each is shifted and scaled to be near N(0, 1) under the prior, and then measured from the Ridge.
/// A fixed parameter's coordinate is a standard normal that nothing depends on.
class Chart {
 public:
  /// What the chart takes from the signal.
  struct Anchor {
    double frequency_hz = 0;              ///< The loud frequency; 0 for the binary's own peak.
    double arrival_s = 0;                 ///< Roughly when it arrives, from the reference time.
    double middle_longitude = math::kPi;  ///< Longitudes are within pi of this.
    Ridge ridge{};
  };

  Chart(Span<const Prior> priors, const Observatory& observatory, const Anchor& anchor);

  // These take at most kBundleSize rows, and touch only the columns that the chart is about. The
  // coordinates of fixed parameters are the caller's to set beforehand.
  void to_coordinates(Rows<const double> points, Rows<double> coordinates) const;
  void to_points(Rows<const double> coordinates, Rows<double> points) const;

  /// ln of the prior's density in the coordinates.
  [[nodiscard]] double log_prior(Span<const double> coordinates, Span<const double> point) const;

  /// The values that `prior` is about: the parameters, with the sky in the chart's own frame.
  using Values = std::array<double, kShapeCount>;
  [[nodiscard]] Values own_values(Span<const double> coordinates, Span<const double> point) const;
  [[nodiscard]] double longitude_of(Span<const double> coordinates) const;

  [[nodiscard]] const Prior& prior(size_t coordinate) const { return priors_[coordinate]; }
  [[nodiscard]] bool is_fixed(size_t coordinate) const {
    return priors_[coordinate].kind == Prior::Kind::kFixed;
  }
  [[nodiscard]] bool covers_all_longitudes() const;

  /// Moves collapsed coordinates to one of their images on the sky (see `sky_image`), and keeps
  /// volumes. It does nothing unless the sky's prior is isotropic.
  void take_sky_image(size_t index, Span<double> coordinates) const;

  /// How much later than the barycentre the wave reaches the constellation.
  [[nodiscard]] double sky_delay_s(Span<const double> point) const;

 private:
  using Offsets = std::array<double, kBundleSize>;
  /// The time coordinate less the coalescence time, in s.
  [[nodiscard]] Offsets time_offsets(Rows<const double> points) const;
  /// ln of the volume of own values in a unit volume of coordinates.
  [[nodiscard]] double log_jacobian(Span<const double> point) const;
  /// Both return latitude and longitude.
  [[nodiscard]] std::array<double, 2> to_own_sky(Span<const double> point) const;
  [[nodiscard]] std::array<double, 2> to_ecliptic(double latitude, double longitude) const;
  [[nodiscard]] bool mixes_spins() const { return !is_fixed(kChi1) && !is_fixed(kChi2); }

  std::array<Prior, kShapeCount> priors_;
  std::array<double, kShapeCount> centres_{};
  std::array<double, kShapeCount> spreads_{};
  Observatory observatory_;
  bool is_isotropic_ = false;
  Anchor anchor_;
  detector::Vector3 place_;  ///< Of the constellation, at the anchor's time.
};

}  // namespace knell::mbhb
