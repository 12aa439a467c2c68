#include "lib/mbhb/chart.hpp"

#include <cmath>

#include "lib/mbhb/frames.hpp"

namespace knell::mbhb {
namespace {

// The first five coordinates have the indices of their parameters.
static_assert(kShapeParameters[kCoalescenceTime] == kCoalescenceTime);

/// chi_PN = this times chi_s, plus delta chi_a.
double symmetric_spin_weight(double mass_ratio) {
  return 1 - 76.0 / 113 * mass_ratio / math::square(1 + mass_ratio);
}

}  // namespace

Chart::Chart(Span<const Prior> priors, const Observatory& observatory, const Anchor& anchor)
    : observatory_(observatory),
      anchor_(anchor),
      place_(observatory.constellation.centre(observatory.reference_time_s + anchor.arrival_s)) {
  for (size_t k = 0; k < kShapeCount; ++k) {
    priors_[k] = priors[kShapeParameters[k]];
    std::array<double, 2> ends = {priors_[k].value_at(-1), priors_[k].value_at(1)};
    if (k == kChirpMass) math::log(ends, absl::MakeSpan(ends));
    if (k == kMassRatio) ends = {flip_ratio(ends[1]), flip_ratio(ends[0])};
    centres_[k] = (ends[0] + ends[1]) / 2;
    spreads_[k] = (ends[1] - ends[0]) / 2;
  }
  // These coordinates are sums of several parameters, whatever the width of their own.
  if (mixes_spins()) {
    centres_[kChi1] = centres_[kChi2] = 0;
    spreads_[kChi1] = spreads_[kChi2] = 0.45;
  }
  spreads_[kCoalescenceTime] = std::max(spreads_[kCoalescenceTime], 300.0);
  if (!covers_all_longitudes()) {
    const Prior& longitude = priors_[kLongitudeCoordinate];
    anchor_.middle_longitude = (longitude.minimum + longitude.maximum) / 2;
  } else {
    centres_[kLongitudeCoordinate] = anchor_.middle_longitude;
    const Prior::Kind kind = priors_[kLongitudeCoordinate].kind;
    is_isotropic_ = priors_[kLatitudeCoordinate] == Prior::cosine() &&
                    (kind == Prior::Kind::kUniform || kind == Prior::Kind::kPeriodic);
  }
}

bool Chart::covers_all_longitudes() const {
  const Prior& prior = priors_[kLongitudeCoordinate];
  return prior.kind != Prior::Kind::kNormal && prior.maximum - prior.minimum > math::kTwoPi - 0.01;
}

double Chart::sky_delay_s(Span<const double> point) const {
  return detector::dot(detector::SkyBasis(point[kLatitude], point[kLongitude]).k, place_);
}

std::array<double, 2> Chart::to_own_sky(Span<const double> point) const {
  Point seen{};
  copy(point, seen);
  if (is_isotropic_) {
    seen[kCoalescenceTime] = anchor_.arrival_s - sky_delay_s(point);
    seen = to_detector_frame(observatory_, seen);
  }
  return {seen[kLatitude], math::nearest_turn(seen[kLongitude], anchor_.middle_longitude)};
}

std::array<double, 2> Chart::to_ecliptic(double latitude, double longitude) const {
  Point seen{};
  seen[kCoalescenceTime] = anchor_.arrival_s;
  seen[kLatitude] = latitude;
  seen[kLongitude] = longitude;
  if (is_isotropic_) seen = to_barycentre_frame(observatory_, seen);
  const Prior& prior = priors_[kLongitudeCoordinate];
  return {seen[kLatitude],
          math::nearest_turn(seen[kLongitude], (prior.minimum + prior.maximum) / 2)};
}

Chart::Offsets Chart::time_offsets(Rows<const double> points) const {
  Offsets offsets{};
  if (is_fixed(kCoalescenceTime)) return offsets;
  if (anchor_.frequency_hz > 0) {
    times_to_coalescence(points, anchor_.frequency_hz, absl::MakeSpan(offsets));
  }
  for (size_t i = 0; i < points.count(); ++i) offsets[i] += sky_delay_s(points[i]);
  return offsets;
}

void Chart::to_coordinates(Rows<const double> points, Rows<double> coordinates) const {
  const Offsets offsets = time_offsets(points);
  for (size_t i = 0; i < points.count(); ++i) {
    const Span<const double> point = points[i];
    const auto [latitude, longitude] = to_own_sky(point);
    Values raw = {math::log(point[kChirpMass]),
                  flip_ratio(point[kMassRatio]),
                  point[kChi1],
                  point[kChi2],
                  point[kCoalescenceTime] + offsets[i],
                  latitude,
                  longitude};
    if (mixes_spins()) {
      const double chi_s = (point[kChi1] + point[kChi2]) / 2;
      raw[kChi2] = (point[kChi1] - point[kChi2]) / 2;
      raw[kChi1] = symmetric_spin_weight(point[kMassRatio]) * chi_s + raw[kMassRatio] * raw[kChi2];
    }
    for (size_t k = 0; k < kShapeCount; ++k) {
      if (!is_fixed(k)) coordinates[i][k] = (raw[k] - centres_[k]) / spreads_[k];
    }
    copy(coordinates[i].first(kShapeCount), raw);
    anchor_.ridge.shift(-1, absl::MakeSpan(raw));
    for (const size_t k : Ridge::kTight) {
      if (!is_fixed(k)) coordinates[i][k] = raw[k];
    }
  }
}

void Chart::to_points(Rows<const double> coordinates, Rows<double> points) const {
  for (size_t i = 0; i < points.count(); ++i) {
    std::array<double, kShapeCount> raw{};
    copy(coordinates[i].first(kShapeCount), raw);
    anchor_.ridge.shift(1, absl::MakeSpan(raw));
    for (size_t k = 0; k < kShapeCount; ++k) raw[k] = centres_[k] + spreads_[k] * raw[k];
    const Span<double> point = points[i];
    for (size_t k = 0; k < kShapeCount; ++k) point[kShapeParameters[k]] = raw[k];
    point[kChirpMass] = math::exp(raw[kChirpMass]);
    point[kMassRatio] = flip_ratio(raw[kMassRatio]);
    const auto [latitude, longitude] =
        to_ecliptic(raw[kLatitudeCoordinate], raw[kLongitudeCoordinate]);
    point[kLatitude] = latitude;
    point[kLongitude] = longitude;
    if (mixes_spins()) {
      const double chi_s =
          (raw[kChi1] - raw[kMassRatio] * raw[kChi2]) / symmetric_spin_weight(point[kMassRatio]);
      point[kChi1] = chi_s + raw[kChi2];
      point[kChi2] = chi_s - raw[kChi2];
    }
    for (size_t k = 0; k < kShapeCount; ++k) {
      if (is_fixed(k)) point[kShapeParameters[k]] = priors_[k].minimum;
    }
  }
  const Offsets offsets = time_offsets(points);
  for (size_t i = 0; i < points.count(); ++i) points[i][kCoalescenceTime] -= offsets[i];
}

double Chart::log_jacobian(Span<const double> point) const {
  double jacobian = mixes_spins() ? 2 / symmetric_spin_weight(point[kMassRatio]) : 1;
  if (!is_fixed(kChirpMass)) jacobian *= point[kChirpMass];
  if (!is_fixed(kMassRatio)) jacobian *= math::square(1 + point[kMassRatio]) / 2;
  for (size_t k = 0; k < kShapeCount; ++k) jacobian *= is_fixed(k) ? 1 : spreads_[k];
  return math::log(jacobian);
}

double Chart::longitude_of(Span<const double> coordinates) const {
  return centres_[kLongitudeCoordinate] +
         spreads_[kLongitudeCoordinate] * coordinates[kLongitudeCoordinate];
}

void Chart::take_sky_image(size_t index, Span<double> coordinates) const {
  if (!is_isotropic_) return;
  const double turned = longitude_of(coordinates) + static_cast<double>(index % 4) * math::kPi / 2;
  coordinates[kLongitudeCoordinate] =
      (math::nearest_turn(turned, anchor_.middle_longitude) - centres_[kLongitudeCoordinate]) /
      spreads_[kLongitudeCoordinate];
  if (index < 4) return;
  coordinates[kLatitudeCoordinate] = -coordinates[kLatitudeCoordinate];
  std::swap(coordinates[kShapeCount], coordinates[kShapeCount + 1]);
}

Chart::Values Chart::own_values(Span<const double> coordinates, Span<const double> point) const {
  Values values{};
  for (size_t k = 0; k < kShapeCount; ++k) values[k] = point[kShapeParameters[k]];
  if (is_isotropic_) {
    values[kLatitudeCoordinate] = spreads_[kLatitudeCoordinate] * coordinates[kLatitudeCoordinate] +
                                  centres_[kLatitudeCoordinate];
  }
  return values;
}

double Chart::log_prior(Span<const double> coordinates, Span<const double> point) const {
  if (std::abs(longitude_of(coordinates) - anchor_.middle_longitude) > math::kPi) {
    return -math::kInfinity;
  }
  const Values values = own_values(coordinates, point);
  double total = 0;
  for (size_t k = 0; k < kShapeCount; ++k) {
    total += is_fixed(k) ? -math::square(coordinates[k]) / 2 - math::kLogSqrtTwoPi
                         : priors_[k].log_density(values[k]);
    if (total == -math::kInfinity) return total;
  }
  return total + log_jacobian(point);
}

}  // namespace knell::mbhb
