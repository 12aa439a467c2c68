#include "lib/mbhb/local_optimiser.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>

#include "lib/math/linear.hpp"
#include "lib/mbhb/amplitude_conditional.hpp"

namespace knell::mbhb {
namespace {

constexpr int kShapes = kShapeCount;
/// The shapes, and then the real and imaginary parts of the linear polarisations' amplitudes.
constexpr int kUnknowns = kShapes + 4;
static_assert(kBundleSize == kShapeCount + 1);

using Matrix = Eigen::Matrix<double, kShapes, kShapes>;
using Vector = Eigen::Matrix<double, kShapes, 1>;

constexpr int kMaxIterations = 200;
constexpr double kSmallestGain = 2e-3;
constexpr double kDifferenceStep = 1e-7;
constexpr double kLongestStep = 0.5;
constexpr double kWallSigmas = 3;

/// Each lane tries another damping, this factor apart.
constexpr double kDampingStep = 6;

/// The model extrapolates smoothly a little way past its domain, which lets a path cut a corner.
bool is_near_domain(Span<const double> point) {
  return point[kMassRatio] > 0.005 && point[kMassRatio] < 1.5 && std::abs(point[kChi1]) < 1.1 &&
         std::abs(point[kChi2]) < 1.5;
}

/// J^T J and J^T r of the whitened residual r.
struct NormalEquations {
  Eigen::Matrix<double, kUnknowns, kUnknowns> precision = decltype(precision)::Zero();
  Eigen::Matrix<double, kUnknowns, 1> gradient = decltype(gradient)::Zero();

  void add_row(const std::array<double, kUnknowns>& slopes, double residual, double weight) {
    for (int j = 0; j < kUnknowns; ++j) {
      const double weighted = weight * slopes[j];
      gradient(j) += weighted * residual;
      for (int i = j; i < kUnknowns; ++i) precision(i, j) += weighted * slopes[i];
    }
  }

  /// The bundle's first point is the base, and each other is a step along one coordinate.
  void add_bin(const Bin& bin, const Bundle& bundle, const Amplitudes& linear) {
    for (size_t c = 0; c < 2; ++c) {
      const auto part = [&](size_t polarisation, size_t point) {
        return Complex(bundle[c][polarisation][0][point], bundle[c][polarisation][1][point]);
      };
      const auto signal = [&](size_t point) {
        return linear[0] * part(0, point) + linear[1] * part(1, point);
      };
      const Complex base = signal(0);
      std::array<double, kUnknowns> real{}, imaginary{};
      const auto set = [&](size_t unknown, Complex slope) {
        real[unknown] = slope.real();
        imaginary[unknown] = slope.imag();
      };
      for (size_t k = 0; k < kShapeCount; ++k) {
        set(k, (signal(k + 1) - base) * (1 / kDifferenceStep));
      }
      for (size_t p = 0; p < 2; ++p) {
        set(kShapeCount + 2 * p, part(p, 0));
        set(kShapeCount + 2 * p + 1, {-part(p, 0).imag(), part(p, 0).real()});
      }
      const Complex residual = bin.data[c] - base;
      add_row(real, residual.real(), bin.weight);
      add_row(imaginary, residual.imag(), bin.weight);
    }
  }
};

}  // namespace

struct LocalOptimiser::Trial {
  double value = -math::kInfinity;
  Vector coordinates = Vector::Zero();
  Point point{};
  Overlaps overlaps{};
};

/// The log posterior's gradient and Gauss-Newton precision, with the amplitudes at their best.
struct LocalOptimiser::Expansion {
  Vector gradient;
  Matrix precision;
};

LocalOptimiser::LocalOptimiser(const View& view, Span<const Bin> nodes, const Chart& chart,
                               const AmplitudePrior& amplitude_prior)
    : view_(view), nodes_(nodes), chart_(chart), amplitude_prior_(amplitude_prior) {
  constexpr double kStep = 0.01;
  for (size_t k = 0; k < kShapeCount; ++k) {
    if (chart.is_fixed(k)) continue;
    const Prior& prior = chart.prior(k);
    const Range range = {prior.value_at(-kWallSigmas), prior.value_at(kWallSigmas)};
    walls_[k] = {range, kStep / (prior.value_at(kStep - kWallSigmas) - range.minimum),
                 kStep / (range.maximum - prior.value_at(kWallSigmas - kStep))};
  }
}

LocalOptimiser::Residuals LocalOptimiser::prior_residuals(Span<const double> coordinates,
                                                          Span<const double> point) const {
  const Chart::Values values = chart_.own_values(coordinates, point);
  Residuals residuals{};
  for (size_t k = 0; k < Ridge::kLoose.size(); ++k) {
    residuals[kShapeCount + k] =
        (coordinates[Ridge::kLoose[k]] - tether_.target[k]) * tether_.inverse_width[k];
  }
  for (size_t k = 0; k < kShapeCount; ++k) {
    if (chart_.is_fixed(k)) {
      residuals[k] = coordinates[k];
    } else if (k != kLongitudeCoordinate || !chart_.covers_all_longitudes()) {
      const double value = values[k];
      const SoftWall& wall = walls_[k];
      const double inside = std::clamp(value, wall.range.minimum, wall.range.maximum);
      residuals[k] = inside;
      chart_.prior(k).to_normal({&residuals[k], 1});
      residuals[k] += (value - inside) * (value < inside ? wall.slope_below : wall.slope_above);
    }
  }
  return residuals;
}

LocalOptimiser::Trial LocalOptimiser::best_of(Rows<const double> coordinates, size_t& index) const {
  std::array<Point, kBundleSize> storage{};
  const Rows<double> points(storage[0].data(), coordinates.count(), kParameterCount);
  chart_.to_points(coordinates, points);
  std::array<Overlaps, kBundleSize> overlaps;
  integrate(view_, nodes_, points, absl::MakeSpan(overlaps));

  const double scale = amplitude_prior_.loud_scale();
  Trial best;
  for (size_t i = 0; i < points.count(); ++i) {
    double value = AmplitudeConditional(overlaps[i], {scale, scale}, 1).peak();
    if (!is_near_domain(points[i]) || !(value > best.value)) continue;
    for (const double residual : prior_residuals(coordinates[i], points[i])) {
      value -= residual * residual / 2;
    }
    if (!(value > best.value)) continue;
    best = {value, Vector(coordinates[i].data()), storage[i], overlaps[i]};
    index = i;
  }
  return best;
}

LocalOptimiser::Expansion LocalOptimiser::expand(const Trial& at) const {
  Eigen::Matrix<double, kShapes, kBundleSize> stepped = at.coordinates.replicate<1, kBundleSize>();
  stepped.rightCols<kShapes>().diagonal().array() += kDifferenceStep;
  const Rows<const double> coordinates(stepped.data(), kBundleSize, kShapeCount);
  std::array<double, kBundleSize * kParameterCount> storage{};
  const Rows<double> points(storage.data(), kBundleSize, kParameterCount);
  chart_.to_points(coordinates, points);

  const double scale = amplitude_prior_.loud_scale();
  const Amplitudes linear = to_linear(AmplitudeConditional(at.overlaps, {scale, scale}, 1).draw());
  NormalEquations equations;
  std::array<Bundle, 48> bundles;
  for (size_t first = 0; first < nodes_.size(); first += bundles.size()) {
    const Span<const Bin> bins = nodes_.subspan(first, bundles.size());
    make_bundles(view_, bins, points, absl::MakeSpan(bundles));
    for (size_t i = 0; i < bins.size(); ++i) equations.add_bin(bins[i], bundles[i], linear);
  }

  std::array<Residuals, kBundleSize> residuals{};
  for (size_t i = 0; i < kBundleSize; ++i) {
    residuals[i] = prior_residuals(coordinates[i], points[i]);
  }
  for (size_t term = 0; term < residuals[0].size(); ++term) {
    std::array<double, kUnknowns> slopes{};
    for (size_t k = 0; k < kShapeCount; ++k) {
      slopes[k] = (residuals[k + 1][term] - residuals[0][term]) / kDifferenceStep;
    }
    equations.add_row(slopes, -residuals[0][term], 1);
  }
  // A longitude that nothing else confines still lies on a circle.
  equations.precision(kLongitudeCoordinate, kLongitudeCoordinate) += 1;
  equations.precision.diagonal().tail<4>().array() += 1 / (scale * scale);

  const Eigen::LLT<Eigen::Matrix4d> amplitudes(equations.precision.bottomRightCorner<4, 4>());
  const Eigen::Matrix<double, 4, kShapes> coupling =
      amplitudes.matrixL().solve(equations.precision.bottomLeftCorner<4, kShapes>());
  return {equations.gradient.head<kShapes>(),
          equations.precision.topLeftCorner<kShapes, kShapes>() -
              coupling.transpose().lazyProduct(coupling)};
}

sampler::Mode LocalOptimiser::climb(Point& point) const {
  Eigen::Matrix<double, kShapes, kBundleSize> trials = decltype(trials)::Zero();
  chart_.to_coordinates({point.data(), 1, kParameterCount}, {trials.data(), 1, kShapeCount});
  size_t index = 0;
  Trial best = best_of({trials.data(), 1, kShapeCount}, index);
  if (best.value == -math::kInfinity) return sampler::Mode();

  Expansion expansion = expand(best);
  double least_damping = 1e-6;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    double damping = least_damping;
    for (int lane = 0; lane < trials.cols(); ++lane, damping *= kDampingStep) {
      Matrix damped = expansion.precision;
      damped.diagonal() *= 1 + damping;
      const Vector step = damped.llt().solve(expansion.gradient);
      trials.col(lane) =
          best.coordinates + step / std::max(1.0, step.cwiseAbs().maxCoeff() / kLongestStep);
    }
    const Trial trial = best_of({trials.data(), kBundleSize, kShapeCount}, index);
    if (!(trial.value > best.value)) {
      if (damping > 100) break;
      least_damping = damping;
      continue;
    }
    const bool has_converged = trial.value < best.value + kSmallestGain && index > 0;
    best = trial;
    expansion = expand(best);
    if (has_converged || expansion.gradient.dot(
                             expansion.precision.llt().solve(expansion.gradient)) < kSmallestGain) {
      break;
    }
    // The next dampings are centred on the best of these.
    least_damping =
        std::max(1e-14, least_damping * math::pow(kDampingStep, static_cast<double>(index) - 4));
  }

  point = best.point;
  const double scale = amplitude_prior_.loud_scale();
  amplitude_prior_.write_parameters(AmplitudeConditional(best.overlaps, {scale, scale}, 1).draw(),
                                    0.5, absl::MakeSpan(point));
  // Coming back through the point brings the longitude onto the chart's own turn.
  chart_.to_coordinates({point.data(), 1, kParameterCount},
                        {best.coordinates.data(), 1, kShapeCount});
  return describe(best, expansion);
}

sampler::Mode LocalOptimiser::describe(const Trial& best, const Expansion& expansion) const {
  const Eigen::LLT<Matrix> precision(expansion.precision);
  const Matrix covariance = precision.solve(Matrix::Identity());
  sampler::Mode mode(kCollapsedCount);
  for (int i = 0; i < kShapes; ++i) {
    mode.mean()[i] = best.coordinates(i);
    for (int j = 0; j < kShapes; ++j) mode.factor()[i][j] = covariance(i, j);
  }
  const double scale = amplitude_prior_.loud_scale();
  const AmplitudeConditional amplitudes(best.overlaps, {scale, scale}, 1);
  for (size_t k = 0; k < 2; ++k) {
    const Prior guess =
        amplitude_prior_.guess_scale_coordinate(amplitudes.draw()[k], amplitudes.variances()[k]);
    mode.mean()[kShapeCount + k] = guess.mean;
    mode.factor()[kShapeCount + k][kShapeCount + k] = guess.sigma * guess.sigma;
  }
  if (precision.info() != Eigen::Success || !math::cholesky_in_place(mode.factor()).ok()) {
    return mode;
  }
  const auto scales = amplitude_prior_.scales(mode.mean().subspan(kShapeCount));
  const double occam =
      AmplitudeConditional(best.overlaps, scales, 1).log_marginal() - amplitudes.peak();
  const double log_mass = best.value + occam + math::log_determinant_lower(mode.factor());
  if (std::isfinite(log_mass)) mode.log_mass = log_mass;
  return mode;
}

}  // namespace knell::mbhb
