#include "lib/mbhb/sky.hpp"

#include <cmath>
#include <tuple>

namespace knell::mbhb {
namespace {

using detector::cross;
using detector::dot;
using detector::Vector3;

constexpr double kCredibleLevel = 0.9;
constexpr double kDeg2PerSteradian = math::square(180 / math::kPi);
/// More draws are thinned evenly. These give the area to about 2%.
constexpr size_t kMaxPlaces = 8192;
constexpr size_t kFewestPlaces = 8;
constexpr size_t kSmallestGroup = 12;
/// What a group must gain in log-likelihood to pay for its own Gaussian.
constexpr double kGroupCost = 20;
constexpr int kDeepestSplit = 40;
/// In radians squared. It keeps a group that lies on a line finite.
constexpr double kLeastVariance = 1e-24;
constexpr size_t kMostNeighbours = 64;

/// Lengths on the sky, with one direction stretched so that the local mode looks round.
struct Metric {
  Vector3 stretch{};
  size_t neighbour_count = 0;

  [[nodiscard]] double squared_length(const Vector3& d) const {
    return dot(d, d) + math::square(dot(stretch, d));
  }

  /// The solid angle within this squared length of x. With no stretch it is exact for any cap.
  [[nodiscard]] double ball_area(const Vector3& x, double squared_length) const {
    const Vector3 tangent = cross(stretch, x);
    return math::kPi * squared_length / std::sqrt(1 + dot(tangent, tangent));
  }
};

/// A position that one or more draws share.
struct Place {
  Vector3 x{};
  double weight = 0;
  Metric metric;
  double key = 0;  ///< Its coordinate on the axis that places are sorted along.
  double density = 0;
  double area = 0;  ///< Of the sky that it stands for.
};

Vector3 difference(const Vector3& a, const Vector3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

Vector3 scaled(const Vector3& a, double factor) {
  return {a[0] * factor, a[1] * factor, a[2] * factor};
}

Vector3 normalised(const Vector3& a) {
  return dot(a, a) > 0 ? scaled(a, 1 / std::sqrt(dot(a, a))) : Vector3{0, 0, 1};
}

struct Moments {
  explicit Moments(Span<const Place> places) {
    const auto count = static_cast<double>(places.size());
    for (const Place& place : places) {
      for (size_t i = 0; i < 3; ++i) mean[i] += place.x[i] / count;
    }
    for (const Place& place : places) {
      const Vector3 d = difference(place.x, mean);
      for (size_t i = 0; i < 3; ++i) {
        for (size_t j = 0; j < 3; ++j) covariance[i][j] += d[i] * d[j] / count;
      }
    }
  }

  [[nodiscard]] Vector3 times(const Vector3& a) const {
    return {dot(covariance[0], a), dot(covariance[1], a), dot(covariance[2], a)};
  }

  [[nodiscard]] double variance(const Vector3& axis) const {
    return std::max(dot(axis, times(axis)), kLeastVariance);
  }

  /// By power iteration, which is slow only for a round group, where any axis will do.
  [[nodiscard]] Vector3 long_axis() const {
    Vector3 axis =
        std::ranges::max(covariance, {}, [](const Vector3& row) { return dot(row, row); });
    for (int i = 0; i < 16; ++i) axis = normalised(times(axis));
    return axis;
  }

  Vector3 mean{};
  std::array<Vector3, 3> covariance{};
};

/// Sorts by the key, with ties broken by position.
void sort_along(const Vector3& axis, Span<Place> places) {
  for (Place& place : places) place.key = dot(axis, place.x);
  std::ranges::sort(places, {}, [](const Place& place) { return std::tie(place.key, place.x); });
}

/// Gives each place the metric of its group, and returns the groups' cost: minus the
/// log-likelihood of a Gaussian for each. Groups are halved all the way down, and joined again
/// wherever that is cheaper. So modes part, and a curved one falls into straight pieces.
double fit_metrics(Span<Place> places, int depth) {
  const Moments moments(places);
  const Vector3 long_axis = moments.long_axis();
  const Vector3 short_axis = normalised(cross(moments.mean, long_axis));
  const double length = std::sqrt(moments.variance(long_axis));
  const double width = std::sqrt(moments.variance(short_axis));
  const auto count = static_cast<double>(places.size());
  // A few places say nothing of a shape. They are strays, and are charged for the whole sky.
  const bool strays = places.size() < kSmallestGroup;
  const double cost = kGroupCost + count * math::log((strays ? 1 : length * width) / count);

  if (!strays && depth < kDeepestSplit) {
    size_t near = 0;
    for (Place& place : places) {
      if (dot(long_axis, difference(place.x, moments.mean)) < 0) std::swap(place, places[near++]);
    }
    if (near > 0 && near < places.size()) {
      const double split_cost = fit_metrics(places.subspan(0, near), depth + 1) +
                                fit_metrics(places.subspan(near), depth + 1);
      if (split_cost < cost) return split_cost;
    }
  }
  const double aspect = strays ? 1 : std::max(length / width, 1.0);
  const auto neighbours = static_cast<size_t>(0.7 * std::sqrt(count));
  const Metric metric = {scaled(short_axis, std::sqrt(aspect * aspect - 1)),
                         std::clamp(neighbours, kFewestPlaces - 1, kMostNeighbours)};
  for (Place& place : places) place.metric = metric;
  return cost;
}

/// From the ball that reaches the place's k-th neighbour. Its area over k is unbiased for the area
/// that a place stands for, whatever the weights are. The places are in order of their keys.
void measure_density(Span<Place> places, size_t index) {
  struct Neighbour {
    double squared_length, weight;
    bool operator<(const Neighbour& other) const { return squared_length < other.squared_length; }
  };
  Place& place = places[index];
  std::array<Neighbour, kMostNeighbours> storage{};
  const Span<Neighbour> heap(storage.data(), place.metric.neighbour_count);
  fill(heap, Neighbour{math::kInfinity, 0});

  // Returns whether places further along this side could still be neighbours.
  const auto visit = [&](const Place& other) {
    const double squared_length = place.metric.squared_length(difference(other.x, place.x));
    if (squared_length < heap.front().squared_length) {
      std::pop_heap(heap.begin(), heap.end());
      heap.back() = {squared_length, other.weight};
      std::push_heap(heap.begin(), heap.end());
    }
    return math::square(other.key - place.key) < heap.front().squared_length;
  };
  bool down = true;
  bool up = true;
  for (size_t step = 1; down || up; ++step) {
    down = down && step <= index && visit(places[index - step]);
    up = up && index + step < places.size() && visit(places[index + step]);
  }

  double weight = 0;
  for (const Neighbour& neighbour : heap) weight += neighbour.weight;
  const double ball_area = place.metric.ball_area(place.x, heap.front().squared_length);
  place.density = weight / ball_area;
  place.area = ball_area / static_cast<double>(heap.size());
}

/// Fills the storage with evenly spaced draws, and returns the different places among them.
Span<Place> distinct_places(Rows<const double> draws, Span<Place> storage) {
  for (size_t i = 0; i < storage.size(); ++i) {
    const Span<const double> draw = draws[i * draws.count() / storage.size()];
    storage[i].x = detector::SkyBasis(draw[kLatitude], draw[kLongitude]).k;
  }
  sort_along({1, 0, 0}, storage);
  size_t count = 0;
  for (const Place& place : storage) {
    if (count == 0 || place.x != storage[count - 1].x) storage[count++].x = place.x;
    ++storage[count - 1].weight;
  }
  return storage.subspan(0, count);
}

Span<Place> take_places(size_t draw_count, Arena& arena) {
  return arena.take<Place>(std::min(draw_count, kMaxPlaces));
}

/// The places are in order of falling density, and have this weight in all.
Rows<double> write_places(Span<const Place> places, double total_weight, Rows<double> room) {
  const Rows<double> rows = room.slice(0, places.size());
  double weight = 0;
  double steradians = 0;
  size_t summed = 0;
  for (size_t row = 0; row < rows.count(); ++row) {
    for (; summed < (row + 1) * places.size() / rows.count(); ++summed) {
      weight += places[summed].weight;
      steradians += places[summed].area;
    }
    const auto [x, y, z] = scaled(places[summed - 1].x, -1);  // The waves come from there.
    rows[row][SkyMap::kLatitudeRad] = math::atan2(z, std::sqrt(x * x + y * y));
    rows[row][SkyMap::kLongitudeRad] = math::atan2(-y, -x) + math::kPi;
    rows[row][SkyMap::kProbability] = weight / total_weight;
    rows[row][SkyMap::kAreaDeg2] = steradians * kDeg2PerSteradian;
  }
  return rows;
}

bool has_finite_sky(Rows<const double> draws) {
  for (size_t row = 0; row < draws.count(); ++row) {
    if (!std::isfinite(draws[row][kLatitude] + draws[row][kLongitude])) return false;
  }
  return true;
}

Status check_draws(Rows<const double> draws) {
  if (draws.count() == 0 || draws.width() != kParameterCount) return Error::kSizeMismatch;
  if (!has_finite_sky(draws)) return Error::kInvalidArgument;
  return Ok{};
}

}  // namespace

Result<SkyModeWeights> sky_modes(Rows<const double> draws, const Point& reference,
                                 Span<std::uint8_t> modes) {
  KNELL_TRY(check_draws(draws));
  KNELL_TRY(check_draws({reference.data(), 1, reference.size()}));
  if (modes.size() != draws.count()) return Error::kSizeMismatch;
  SkyModeWeights weights{};
  for (size_t row = 0; row < draws.count(); ++row) {
    const bool reflected = (draws[row][kLatitude] < 0) != (reference[kLatitude] < 0);
    const double turns =
        std::round((draws[row][kLongitude] - reference[kLongitude]) / (math::kPi / 2));
    modes[row] = static_cast<std::uint8_t>((reflected ? 4 : 0) + turns - 4 * std::floor(turns / 4));
    ++weights[modes[row]];
  }
  for (double& weight : weights) weight /= static_cast<double>(draws.count());
  return weights;
}

size_t sky_area_scratch_size(size_t draw_count) {
  return Arena::measure([&](Arena& arena) { return take_places(draw_count, arena); });
}

Result<SkyMap> sky_map(Rows<const double> draws, Arena scratch, Rows<double> room) {
  KNELL_TRY(check_draws(draws));
  if (room.count() > 0 && room.width() != SkyMap::kColumnCount) return Error::kSizeMismatch;
  const Span<Place> storage = take_places(draws.count(), scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;
  const Span<Place> places = distinct_places(draws, storage);
  if (places.size() < kFewestPlaces) return SkyMap{};

  fit_metrics(places, 0);
  sort_along(Moments(places).long_axis(), places);
  for (size_t i = 0; i < places.size(); ++i) measure_density(places, i);

  std::ranges::sort(places, std::greater(),
                    [](const Place& place) { return std::tie(place.density, place.x); });
  const auto total_weight = static_cast<double>(storage.size());
  double wanted = kCredibleLevel * total_weight;
  double steradians = 0;
  for (const Place& place : places) {
    steradians += place.area * std::clamp(wanted / place.weight, 0.0, 1.0);
    wanted -= place.weight;
  }
  return SkyMap{steradians * kDeg2PerSteradian, write_places(places, total_weight, room)};
}

}  // namespace knell::mbhb
