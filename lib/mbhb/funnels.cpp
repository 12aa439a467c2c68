#include "lib/mbhb/funnels.hpp"

#include <cmath>

#include "lib/mbhb/amplitude_conditional.hpp"

namespace knell::mbhb {
namespace {

using Funnel = Funnels::Funnel;
using Shape = Funnels::Shape;
using SkyOffset = Funnels::SkyOffset;

constexpr int kNewtonSteps = 8;
constexpr double kDifferenceStep = 1e-5;
constexpr double kLongestStep = 0.2;
constexpr double kRatioAtTip = 1e-5;
/// In ln L. A tip further below the best mode holds no mass.
constexpr double kDeepestTip = 15;
/// The standard deviation of ln(the zoom's factor).
constexpr double kZoomSpread = 1.5;

/// The regression of every coordinate on the sky, within the mode.
std::array<SkyOffset, kShapeCount> slopes_in(const sampler::Mode& mode) {
  const double latitude = mode.covariance(kLatitudeCoordinate, kLatitudeCoordinate);
  const double longitude = mode.covariance(kLongitudeCoordinate, kLongitudeCoordinate);
  const double both = mode.covariance(kLatitudeCoordinate, kLongitudeCoordinate);
  const double determinant = latitude * longitude - both * both;
  std::array<SkyOffset, kShapeCount> slopes{};
  for (size_t k = 0; k < kLatitudeCoordinate; ++k) {
    const double with_latitude = mode.covariance(k, kLatitudeCoordinate);
    const double with_longitude = mode.covariance(k, kLongitudeCoordinate);
    slopes[k] = {(with_latitude * longitude - with_longitude * both) / determinant,
                 (with_longitude * latitude - with_latitude * both) / determinant};
  }
  slopes[kLatitudeCoordinate] = {1, 0};
  slopes[kLongitudeCoordinate] = {0, 1};
  return slopes;
}

/// The data's part along what only the weak polarisation can fit, over its part along the strong
/// one. It vanishes with the weak amplitude, but has no pole close by as their own ratio may.
Complex leftover_ratio(const Overlaps& overlaps, size_t weak) {
  const size_t strong = 1 - weak;
  const Complex cross = weak == 1 ? overlaps.cross : std::conj(overlaps.cross);
  const Complex along = overlaps.data[strong];
  const Complex across = overlaps.norm[strong] * overlaps.data[weak] - cross * along;
  const double determinant = overlaps.norm[0] * overlaps.norm[1] - std::norm(cross);
  return across * std::conj(along) / (std::norm(along) * std::sqrt(determinant));
}

/// That ratio, with its slopes on the sky.
struct Probe {
  double log_likelihood;
  Complex ratio, by_latitude, by_longitude;

  /// Newton's step to where the ratio is zero.
  [[nodiscard]] SkyOffset step() const {
    const auto cross = [](Complex a, Complex b) { return (std::conj(a) * b).imag(); };
    const double area = cross(by_latitude, by_longitude);
    const SkyOffset full = {cross(by_longitude, ratio) / area, cross(ratio, by_latitude) / area};
    const double longest = std::max({kLongestStep, std::abs(full[0]), std::abs(full[1])});
    return {full[0] * kLongestStep / longest, full[1] * kLongestStep / longest};
  }
};

Probe probe(const View& view, Span<const Bin> nodes, const Chart& chart, double loud_scale,
            const Funnel& funnel) {
  std::array<Shape, 3> shapes = {funnel.tip, funnel.tip, funnel.tip};
  funnel.shift({kDifferenceStep, 0}, absl::MakeSpan(shapes[1]));
  funnel.shift({0, kDifferenceStep}, absl::MakeSpan(shapes[2]));
  std::array<Point, 3> storage{};
  const Rows<double> points(storage[0].data(), storage.size(), kParameterCount);
  chart.to_points({shapes[0].data(), shapes.size(), kShapeCount}, points);
  std::array<Overlaps, kBundleSize> overlaps;
  integrate(view, nodes, points, absl::MakeSpan(overlaps));

  const auto ratio = [&](size_t i) { return leftover_ratio(overlaps[i], funnel.weak_amplitude); };
  return {AmplitudeConditional(overlaps[0], {loud_scale, loud_scale}, 1).peak(), ratio(0),
          (ratio(1) - ratio(0)) / kDifferenceStep, (ratio(2) - ratio(0)) / kDifferenceStep};
}

}  // namespace

void Funnel::shift(const SkyOffset& offset, Span<double> coordinates) const {
  for (size_t k = 0; k < kShapeCount; ++k) {
    coordinates[k] += slopes[k][0] * offset[0] + slopes[k][1] * offset[1];
  }
}

SkyOffset Funnel::offset_of(Span<const double> coordinates) const {
  return {coordinates[kLatitudeCoordinate] - tip[kLatitudeCoordinate],
          coordinates[kLongitudeCoordinate] - tip[kLongitudeCoordinate]};
}

Funnels::Funnels(const View& view, Span<const Bin> nodes, const Chart& chart,
                 const AmplitudePrior& amplitude_prior, Span<const sampler::Mode> modes) {
  if (chart.is_fixed(kLatitudeCoordinate) || chart.is_fixed(kLongitudeCoordinate)) return;
  const double loud_scale = amplitude_prior.loud_scale();
  double peak = -math::kInfinity;
  for (const sampler::Mode& mode : modes) {
    for (const std::uint64_t weak_amplitude : {0, 1}) {
      Funnel funnel = {{}, slopes_in(mode), weak_amplitude};
      copy(mode.mean().first(kShapeCount), funnel.tip);
      Probe at = probe(view, nodes, chart, loud_scale, funnel);
      peak = std::max(peak, at.log_likelihood);
      for (int count = 0; count < kNewtonSteps && std::norm(at.ratio) < 1; ++count) {
        funnel.shift(at.step(), absl::MakeSpan(funnel.tip));
        at = probe(view, nodes, chart, loud_scale, funnel);
      }
      const bool is_tip = std::norm(at.ratio) < math::square(kRatioAtTip);
      if (is_tip && at.log_likelihood > peak - kDeepestTip) funnels_[count_++] = funnel;
      if (count_ == funnels_.size()) return;
    }
  }
}

const Funnel& Funnels::nearest(Span<const double> coordinates) const {
  const auto distance_squared = [&](const Funnel& funnel) {
    const SkyOffset offset = funnel.offset_of(coordinates);
    return math::square(offset[0]) + math::square(offset[1]);
  };
  return *std::ranges::min_element(funnels_.begin(), funnels_.begin() + count_, {},
                                   distance_squared);
}

bool Funnels::has_sound_state() const {
  const auto names_an_amplitude = [](const Funnel& funnel) { return funnel.weak_amplitude <= 1; };
  return count_ <= funnels_.size() && std::ranges::all_of(funnels_, names_an_amplitude);
}

double Funnels::zoom(Random& random, Span<double> coordinates) const {
  const Funnel& funnel = nearest(coordinates);
  const double log_factor = kZoomSpread * random.normal();
  const double growth = math::exp(log_factor) - 1;
  const SkyOffset offset = funnel.offset_of(coordinates);
  funnel.shift({growth * offset[0], growth * offset[1]}, coordinates);
  coordinates[kShapeCount + funnel.weak_amplitude] += log_factor / AmplitudePrior::kScaleSpread;
  return &nearest(coordinates) == &funnel ? 2 * log_factor : -math::kInfinity;
}

}  // namespace knell::mbhb
