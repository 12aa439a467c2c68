#include "lib/math/prior.hpp"

#include <array>
#include <cmath>

namespace knell {
namespace {

/// The part of a unit normal that a truncated prior keeps. Phi is accurate only in its lower tail,
/// so an interval that leans above the mean is mirrored.
struct NormalSlice {
  double sign;
  double mass_below;
  double mass;

  explicit NormalSlice(const Prior& prior) {
    const double low = (prior.minimum - prior.mean) / prior.sigma;
    const double high = (prior.maximum - prior.mean) / prior.sigma;
    sign = high > -low ? -1 : 1;
    std::array<double, 2> edges = {sign > 0 ? low : -high, sign > 0 ? high : -low};
    math::normal_cdf(edges, absl::MakeSpan(edges));
    mass_below = edges[0];
    mass = edges[1] - edges[0];
  }
};

bool is_unbounded(const Prior& prior) {
  return std::isinf(prior.minimum) && std::isinf(prior.maximum);
}

/// x becomes offset + scale x.
void stretch(Span<double> values, double offset, double scale) {
  for (double& value : values) value = offset + scale * value;
}

/// x becomes (x - offset) / scale.
void shrink(Span<double> values, double offset, double scale) {
  for (double& value : values) value = (value - offset) / scale;
}

void truncated_normal_from_normal(const Prior& prior, Span<double> values) {
  const NormalSlice slice(prior);
  stretch(values, 0, slice.sign);
  math::normal_cdf(values, values);
  stretch(values, slice.mass_below, slice.mass);
  math::normal_quantile(values, values);
  stretch(values, prior.mean, slice.sign * prior.sigma);
}

void truncated_normal_to_normal(const Prior& prior, Span<double> values) {
  const NormalSlice slice(prior);
  shrink(values, prior.mean, slice.sign * prior.sigma);
  math::normal_cdf(values, values);
  shrink(values, slice.mass_below, slice.mass);
  math::normal_quantile(values, values);
  stretch(values, 0, slice.sign);
}

/// A sine or cosine prior, as a zone of the sphere. With the polar angle t, the share of the
/// sphere's area above it is sin^2(t / 2).
struct Zone {
  double pole;
  double area_above;
  double area;

  explicit Zone(const Prior& prior)
      : pole(prior.kind == Prior::Kind::kSine ? 0 : -math::kPi / 2),
        area_above(share_above(prior.minimum)),
        area(share_above(prior.maximum) - area_above) {}

  [[nodiscard]] double share_above(double value) const {
    return math::square(math::sin((value - pole) / 2));
  }
  [[nodiscard]] double value_at(double share) const {
    return pole + 2 * math::atan2(std::sqrt(share), std::sqrt(std::max(0.0, 1 - share)));
  }
};

void zone_from_normal(const Zone& zone, Span<double> values) {
  math::normal_cdf(values, values);
  for (double& value : values) value = zone.value_at(zone.area_above + zone.area * value);
}

void zone_to_normal(const Zone& zone, Span<double> values) {
  for (double& value : values) value = (zone.share_above(value) - zone.area_above) / zone.area;
  math::normal_quantile(values, values);
}

double zone_log_density(const Zone& zone, double value) {
  return math::log(std::abs(math::sin(value - zone.pole)) / (2 * zone.area));
}

double log_range(const Prior& prior) { return math::log(prior.maximum) - math::log(prior.minimum); }

}  // namespace

Status Prior::validate() const {
  const bool ordered = minimum < maximum;
  bool valid = ordered && std::isfinite(maximum - minimum);
  if (kind == Kind::kLogUniform) valid = valid && minimum > 0;
  if (kind == Kind::kFixed) valid = std::isfinite(minimum) && minimum == maximum;
  if (valid && (kind == Kind::kSine || kind == Kind::kCosine)) {
    // The slack is for pi written as 3.1416.
    const Zone zone(*this);
    valid = minimum > zone.pole - 1e-4 && maximum < zone.pole + math::kPi + 1e-4 && zone.area > 0;
  }
  if (kind == Kind::kNormal) {
    valid = ordered && std::isfinite(mean) && std::isfinite(sigma) && sigma > 0 &&
            NormalSlice(*this).mass > 1e-280;
  }
  if (!valid) return Error::kInvalidArgument;
  return Ok{};
}

void Prior::from_normal(Span<double> values) const {
  switch (kind) {
    case Kind::kUniform:
    case Kind::kPeriodic:
      math::normal_cdf(values, values);
      stretch(values, minimum, maximum - minimum);
      break;
    case Kind::kLogUniform:
      math::normal_cdf(values, values);
      stretch(values, math::log(minimum), log_range(*this));
      math::exp(values, values);
      break;
    case Kind::kNormal:
      is_unbounded(*this) ? stretch(values, mean, sigma)
                          : truncated_normal_from_normal(*this, values);
      break;
    case Kind::kSine:
    case Kind::kCosine:
      zone_from_normal(Zone(*this), values);
      break;
    case Kind::kFixed:
      break;
  }
  for (double& value : values) value = std::clamp(value, minimum, maximum);
}

void Prior::to_normal(Span<double> values) const {
  switch (kind) {
    case Kind::kUniform:
    case Kind::kPeriodic:
      shrink(values, minimum, maximum - minimum);
      math::normal_quantile(values, values);
      break;
    case Kind::kLogUniform:
      math::log(values, values);
      shrink(values, math::log(minimum), log_range(*this));
      math::normal_quantile(values, values);
      break;
    case Kind::kNormal:
      is_unbounded(*this) ? shrink(values, mean, sigma) : truncated_normal_to_normal(*this, values);
      break;
    case Kind::kSine:
    case Kind::kCosine:
      zone_to_normal(Zone(*this), values);
      break;
    case Kind::kFixed:
      fill(values, 0.0);
      break;
  }
}

double Prior::log_density(double value) const {
  if (!(value >= minimum && value <= maximum)) return -math::kInfinity;
  switch (kind) {
    case Kind::kUniform:
    case Kind::kPeriodic:
      return -math::log(maximum - minimum);
    case Kind::kLogUniform:
      return -math::log(value * log_range(*this));
    case Kind::kNormal:
      return -math::square((value - mean) / sigma) / 2 - math::kLogSqrtTwoPi -
             math::log(sigma * NormalSlice(*this).mass);
    case Kind::kSine:
    case Kind::kCosine:
      return zone_log_density(Zone(*this), value);
    case Kind::kFixed:
      break;
  }
  return 0;
}

void from_normal(Span<const Prior> priors, Rows<const double> normal, Rows<double> values) {
  std::array<double, 128> buffer{};
  for (size_t first = 0; first < normal.count(); first += buffer.size()) {
    const Span<double> column(buffer.data(), std::min(buffer.size(), normal.count() - first));
    for (size_t d = 0; d < priors.size(); ++d) {
      for (size_t i = 0; i < column.size(); ++i) column[i] = normal[first + i][d];
      priors[d].from_normal(column);
      for (size_t i = 0; i < column.size(); ++i) values[first + i][d] = column[i];
    }
  }
}

double log_prior_density(Span<const Prior> priors, Span<const double> point) {
  double total = 0;
  for (size_t d = 0; d < priors.size(); ++d) total += priors[d].log_density(point[d]);
  return total;
}

void log_prior_densities(Span<const Prior> priors, Rows<const double> points,
                         Span<double> log_densities, Executor& executor) {
  for_each_chunk(executor, points.count(), 256, [&](size_t first, size_t count, size_t) {
    for (size_t i = first; i < first + count; ++i) {
      log_densities[i] = log_prior_density(priors, points[i]);
    }
  });
}

}  // namespace knell
