#include "lib/postmerger/local_optimiser.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>
#include <optional>

#include "lib/math/linear.hpp"
#include "lib/postmerger/time_search.hpp"

namespace knell::postmerger {
namespace {

using sampler::Mode;

// Matrices are sized for the most oscillators. An absent one has its prior and nothing else.
constexpr int kShapes = kShapeFields.size();
constexpr int kAllShapes = kMaxOscillators * kShapes;
constexpr int kAllQuadratures = kMaxOscillators * 2;
constexpr int kOwnBasis = 2 * kTimePowerCount;
constexpr int kBasis = kMaxOscillators * kOwnBasis;

template <int kRows, int kColumns = kRows>
using Matrix = Eigen::Matrix<double, kRows, kColumns>;
template <int kRows>
using Vector = Matrix<kRows, 1>;

/// An oscillator that adds less than this to ln L fits noise. From kHidingIteration on it is
/// hidden, so that one mode does not appear once for every such feature.
constexpr double kLeastGain = 9;
constexpr size_t kHidingIteration = 2 * LocalOptimiser::kIterations / 3;
constexpr double kLongestStep = 1;
/// The merger time's error is found at fixed shapes, so it is too small.
constexpr double kTimeWidening = 1.5;

/// One oscillator's shape, and its first two derivatives by its normal coordinates.
struct Shape {
  Vector<kShapes> value, slope, bend;
};

/// The inner products of the quadratures of t^p exp(...) for every oscillator and power.
struct BasisProducts {
  Matrix<kBasis> gram = Matrix<kBasis>::Zero();
  Vector<kBasis> data = Vector<kBasis>::Zero();

  BasisProducts(Span<const Projection> projections, size_t lane) {
    for (int m = 0; m < static_cast<int>(2 * projections.size()); ++m) {
      const Projection& own = projections[m / 2];
      data(m) = own.data[m % 2][lane];
      for (int n = 0; n <= m; ++n)
        gram(m, n) = gram(n, m) = own.partners[n / 2][m % 2][n % 2][lane];
    }
  }
};

/// The derivatives of c exp(-t/T + 2 pi i f t (1 + alpha t)) by the shape's normal coordinates,
/// in the oscillator's own basis.
Matrix<kOwnBasis, kShapes> shape_jacobian(const Shape& shape, const Vector<2>& c) {
  const Vector<2> turned = math::kTwoPi * kTimeUnitS * Vector<2>(-c(1), c(0));
  const double rate_per_s = math::exp10(-shape.value(kDampingCoordinate));
  Matrix<kOwnBasis, kShapes> jacobian = Matrix<kOwnBasis, kShapes>::Zero();
  jacobian.block<2, 1>(2, kDampingCoordinate) = math::kLn10 * rate_per_s * kTimeUnitS * c;
  jacobian.block<2, 1>(2, kFrequencyCoordinate) = turned;
  jacobian.block<2, 1>(4, kFrequencyCoordinate) =
      shape.value(kDriftCoordinate) * kTimeUnitS * turned;
  jacobian.block<2, 1>(4, kDriftCoordinate) =
      shape.value(kFrequencyCoordinate) * kTimeUnitS * turned;
  return jacobian * shape.slope.asDiagonal();
}

/// The log posterior near one set of shapes, maximised over amplitudes with Gaussian priors.
struct Expansion {
  double value = -math::kInfinity;
  Vector<kAllShapes> position = Vector<kAllShapes>::Zero();
  Vector<kAllShapes> gradient = Vector<kAllShapes>::Zero();
  Matrix<kAllShapes> precision = Matrix<kAllShapes>::Identity();
  Vector<kAllQuadratures> amplitudes = Vector<kAllQuadratures>::Zero();
  /// Of the amplitudes in units of their widths.
  Matrix<kAllQuadratures> amplitude_precision = Matrix<kAllQuadratures>::Identity();
};

/// The search from one start.
class Climber {
 public:
  void start(const CollapsedModel& model) {
    for (size_t j = 0; j < model.oscillator_count(); ++j) {
      widths_.segment<2>(static_cast<int>(2 * j)).fill(model.amplitude_priors[j].loud_width());
    }
  }

  /// Takes in the trial `point`, and replaces it by the next. Returns whether it is the best yet.
  bool advance(const BasisProducts& products, Span<const Shape> shapes, Span<double> point) {
    Expansion trial;
    for (size_t j = 0; j < shapes.size(); ++j) {
      for (int k = 0; k < kShapes; ++k)
        trial.position(index(j, k)) = point[j * kCollapsedCount + k];
    }
    const auto factor = solve_amplitudes(products, trial);
    const bool improved = trial.value > best_.value;
    if (improved) {
      expand_in_shapes(products, shapes, factor, trial);
      best_ = trial;
    }
    damping_ *= improved ? 0.25 : 6;

    Matrix<kAllShapes> damped = best_.precision;
    damped.diagonal() *= 1 + damping_;
    Vector<kAllShapes> step = damped.llt().solve(best_.gradient);
    step /= std::max(1.0, step.cwiseAbs().maxCoeff() / kLongestStep);
    if (!step.allFinite()) step.setZero();
    for (size_t j = 0; j < shapes.size(); ++j) {
      for (int k = 0; k < kShapes; ++k) {
        point[j * kCollapsedCount + k] = best_.position(index(j, k)) + step(index(j, k));
      }
    }
    return improved;
  }

  void hide_weak_oscillators() {
    const Matrix<kAllQuadratures> covariance =
        best_.amplitude_precision.llt().solve(Matrix<kAllQuadratures>::Identity());
    for (int a = 0; a < kAllQuadratures; a += 2) {
      if (widths_(a) == 0) continue;
      const Vector<2> scaled = best_.amplitudes.segment<2>(a) / widths_(a);
      const double gain = scaled.dot(covariance.block<2, 2>(a, a).llt().solve(scaled)) / 2;
      if (gain >= kLeastGain) continue;
      widths_.segment<2>(a).setZero();
      best_.value = -math::kInfinity;
    }
  }

  [[nodiscard]] Mode mode(const CollapsedModel& model, const std::optional<Prior>& time) const;

 private:
  using AmplitudeFactor = Eigen::LLT<Matrix<kAllQuadratures>>;

  static int index(size_t oscillator, int coordinate) {
    return static_cast<int>(oscillator) * kShapes + coordinate;
  }
  /// Where an amplitude's quadrature stands in the basis.
  static int basis_index(int quadrature) { return quadrature / 2 * kOwnBasis + quadrature % 2; }

  AmplitudeFactor solve_amplitudes(const BasisProducts& products, Expansion& at) const {
    Vector<kAllQuadratures> pull;
    for (int a = 0; a < kAllQuadratures; ++a) {
      pull(a) = widths_(a) * products.data(basis_index(a));
      for (int b = 0; b < kAllQuadratures; ++b) {
        at.amplitude_precision(a, b) +=
            widths_(a) * widths_(b) * products.gram(basis_index(a), basis_index(b));
      }
    }
    AmplitudeFactor factor(at.amplitude_precision);
    if (factor.info() != Eigen::Success) return factor;
    const Vector<kAllQuadratures> scaled = factor.solve(pull);
    at.amplitudes = widths_.cwiseProduct(scaled);
    at.value = (pull.dot(scaled) - at.position.squaredNorm()) / 2;
    return factor;
  }

  /// Gauss and Newton's precision, less what the amplitudes can make up for.
  void expand_in_shapes(const BasisProducts& products, Span<const Shape> shapes,
                        const AmplitudeFactor& factor, Expansion& at) const {
    Vector<kBasis> residual = products.data;
    for (int a = 0; a < kAllQuadratures; ++a) {
      residual -= at.amplitudes(a) * products.gram.col(basis_index(a));
    }
    Matrix<kAllQuadratures, kAllShapes> coupling = Matrix<kAllQuadratures, kAllShapes>::Zero();
    std::array<Matrix<kOwnBasis, kShapes>, kMaxOscillators> jacobians;
    for (int j = 0; j < static_cast<int>(shapes.size()); ++j) {
      const int own = j * kShapes;
      const int basis = j * kOwnBasis;
      jacobians[j] = shape_jacobian(shapes[j], at.amplitudes.segment<2>(Eigen::Index{2} * j));
      const Matrix<kBasis, kShapes> projected =
          products.gram.middleCols<kOwnBasis>(basis).lazyProduct(jacobians[j]);
      for (int k = 0; k <= j; ++k) {
        at.precision.block<kShapes, kShapes>(own, index(k, 0)) +=
            projected.middleRows<kOwnBasis>(basis_index(2 * k)).transpose() * jacobians[k];
      }
      for (int a = 0; a < kAllQuadratures; ++a) {
        coupling.block<1, kShapes>(a, own) = widths_(a) * projected.row(basis_index(a));
      }
      const Vector<kShapes> pull = jacobians[j].transpose() * residual.segment<kOwnBasis>(basis);
      at.gradient.segment<kShapes>(own) = pull;
      // Where a mode presses against a prior's edge, the map's own bend is what confines it.
      for (int k = 0; k < kShapes; ++k) {
        if (shapes[j].slope(k) == 0) continue;
        at.precision(own + k, own + k) +=
            std::max(0.0, -pull(k) * shapes[j].bend(k) / shapes[j].slope(k));
      }
    }
    at.gradient -= at.position;
    factor.matrixL().solveInPlace(coupling);
    at.precision.triangularView<Eigen::Lower>() -= coupling.transpose().lazyProduct(coupling);
  }

  Expansion best_;
  Vector<kAllQuadratures> widths_ = Vector<kAllQuadratures>::Zero();
  double damping_ = 0.3;
};

template <class Factor>
double log_root_determinant(const Factor& factor) {
  return math::log(factor.matrixLLT().diagonal().prod());
}

Mode Climber::mode(const CollapsedModel& model, const std::optional<Prior>& time) const {
  const Eigen::LLT<Matrix<kAllShapes>> precision(best_.precision);
  const Matrix<kAllShapes> shape_covariance = precision.solve(Matrix<kAllShapes>::Identity());
  double log_mass = best_.value - log_root_determinant(precision) -
                    log_root_determinant(best_.amplitude_precision.llt());

  const size_t dimension = model.oscillator_count() * kCollapsedCount;
  Mode mode(model.dimension());
  const Rows<double> covariance = mode.factor();
  if (time) {
    mode.mean().back() = time->mean;
    covariance[dimension][dimension] = math::square(kTimeWidening * time->sigma);
    log_mass += math::log(time->sigma) - math::square(time->mean) / 2;
  }
  for (size_t i = 0; i < dimension; ++i) {
    const size_t j = i / kCollapsedCount;
    if (i % kCollapsedCount == kScaleCoordinate) {
      const Vector<2> c = best_.amplitudes.segment<2>(static_cast<int>(2 * j));
      const double width = widths_(static_cast<int>(2 * j));
      // The true prior is as wide as the amplitude itself, wherever that lies.
      if (width > 0) log_mass += math::log(width * width / c.squaredNorm());
      const auto guess = model.amplitude_priors[j].guess_scale_coordinate({c(0), c(1)});
      mode.mean()[i] = guess.mean;
      covariance[i][i] = guess.sigma * guess.sigma;
      continue;
    }
    const int row = index(j, static_cast<int>(i % kCollapsedCount));
    mode.mean()[i] = best_.position(row);
    for (size_t k = 0; k < dimension; ++k) {
      if (k % kCollapsedCount == kScaleCoordinate) continue;
      covariance[i][k] =
          shape_covariance(row, index(k / kCollapsedCount, static_cast<int>(k % kCollapsedCount)));
    }
  }
  const bool usable = precision.info() == Eigen::Success && std::isfinite(log_mass);
  if (usable && math::cholesky_in_place(covariance).ok()) mode.log_mass = log_mass;
  return mode;
}

using ShapeLanes = PerLane<std::array<Shape, kMaxOscillators>>;

void differentiate_shapes(const CollapsedModel& model, Rows<const double> points,
                          ShapeLanes& shapes) {
  constexpr double kStep = 1e-3;
  for (size_t j = 0; j < model.oscillator_count(); ++j) {
    for (int k = 0; k < kShapes; ++k) {
      std::array<double, 3 * math::kMaxLanes> x{};
      for (size_t i = 0; i < 3 * points.count(); ++i) {
        x[i] = points[i / 3][j * kCollapsedCount + k] + kStep * (static_cast<double>(i % 3) - 1);
      }
      model.prior(j, kShapeFields[k]).from_normal({x.data(), 3 * points.count()});
      for (size_t lane = 0; lane < points.count(); ++lane) {
        const double* near = &x[3 * lane];
        shapes[lane][j].value(k) = near[1];
        shapes[lane][j].slope(k) = (near[2] - near[0]) / (2 * kStep);
        shapes[lane][j].bend(k) = (near[2] - 2 * near[1] + near[0]) / (kStep * kStep);
      }
    }
  }
}

}  // namespace

LocalOptimiser::LocalOptimiser(Arena& arena, const NetworkWeights& weights, size_t oscillator_count)
    : scratch_(arena, weights),
      projections_(arena.take<Projection>(oscillator_count * kTimePowerCount)) {
  for (size_t m = 0; m < oscillator_count * kTimePowerCount; ++m) {
    spectra_[m] = take_spectrum(arena, weights);
  }
}

void LocalOptimiser::climb(const CollapsedModel& model, Rows<double> points, Span<Mode> modes) {
  PerLane<Climber> climbers;
  ShapeLanes shapes;
  for (Climber& climber : climbers) climber.start(model);
  std::optional<TimeSearch> times;
  if (model.has_time()) times.emplace(model, points);
  for (size_t iteration = 0; iteration < kIterations; ++iteration) {
    OscillatorLanes oscillator{};
    for (size_t m = 0; m < projections_.size(); ++m) {
      if (m % kTimePowerCount == 0) oscillator = model.unit_oscillator(points, m / kTimePowerCount);
      const Keep keep = times || m + 1 < projections_.size() ? Keep::kYes : Keep::kNo;
      project_oscillator(model.weights, oscillator, m % kTimePowerCount, {spectra_.data(), m + 1},
                         m, keep, scratch_, projections_[m]);
    }
    if (times) times->try_times({spectra_.data(), projections_.size()}, projections_);
    differentiate_shapes(model, points, shapes);
    for (size_t lane = 0; lane < points.count(); ++lane) {
      if (iteration == kHidingIteration) climbers[lane].hide_weak_oscillators();
      const bool improved =
          climbers[lane].advance(BasisProducts(projections_, lane),
                                 {shapes[lane].data(), model.oscillator_count()}, points[lane]);
      if (times && improved) times->accept(lane);
    }
  }
  for (size_t lane = 0; lane < points.count(); ++lane) {
    modes[lane] =
        climbers[lane].mode(model, times ? std::optional(times->estimate(lane)) : std::nullopt);
  }
}

}  // namespace knell::postmerger
