#include "lib/mbhb/quadrature.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

namespace knell::mbhb {
namespace {

constexpr int kOrder = kNodesPerStretch;

/// The polynomials that are orthonormal under w |c|^2, by Stieltjes's procedure, in an x that runs
/// from -1 to 1 over the stretch.
class Polynomials {
 public:
  Polynomials(Span<const Bin> bins, Span<const Wave> waves)
      : middle_hz_((bins.front().frequency_hz + bins.back().frequency_hz) / 2),
        half_width_hz_(bins.back().frequency_hz - middle_hz_) {
    for (int degree = 0; degree < kOrder; ++degree) {
      norms(degree) = 1;
      double squares = 0;
      double moment = 0;
      for (size_t i = 0; i < bins.size(); ++i) {
        const double x = position(bins[i]);
        const double term = bins[i].weight * std::norm(waves[i].strain_per_hz) *
                            math::square(at(x, degree)[degree]);
        squares += term;
        moment += term * x;
      }
      norms(degree) = std::sqrt(squares);
      centres(degree) = moment / squares;
    }
  }

  [[nodiscard]] double position(const Bin& bin) const {
    return (bin.frequency_hz - middle_hz_) / half_width_hz_;
  }
  [[nodiscard]] double frequency_hz(double x) const { return middle_hz_ + half_width_hz_ * x; }

  /// The values up to `degree`, by their three-term recurrence.
  [[nodiscard]] std::array<double, kOrder> at(double x, int degree = kOrder - 1) const {
    std::array<double, kOrder> values = {1 / norms(0)};
    for (int m = 1; m <= degree; ++m) {
      const double before = m > 1 ? norms(m - 1) * values[m - 2] : 0;
      values[m] = ((x - centres(m - 1)) * values[m - 1] - before) / norms(m);
    }
    return values;
  }

  /// The diagonal of the Jacobi matrix. Its subdiagonal is `norms` without the first.
  Eigen::Matrix<double, kOrder, 1> centres;
  Eigen::Matrix<double, kOrder, 1> norms;

 private:
  double middle_hz_;
  double half_width_hz_;
};

}  // namespace

bool make_nodes(const View& view, Span<const double> reference, Span<const Bin> bins,
                Span<const Wave> waves, Span<Bin> nodes) {
  const Polynomials polynomials(bins, waves);
  // Below this, rounding spoils the polynomials' orthogonality.
  if (!(polynomials.norms.tail<kOrder - 1>().array() > 0.02).all()) return false;

  // The coefficients of d / c in the polynomials.
  std::array<std::array<Complex, 2>, kOrder> coefficients{};
  for (size_t i = 0; i < bins.size(); ++i) {
    const std::array<double, kOrder> values = polynomials.at(polynomials.position(bins[i]));
    for (size_t c = 0; c < 2; ++c) {
      const Complex term = bins[i].weight * bins[i].data[c] * std::conj(waves[i].strain_per_hz);
      for (int m = 0; m < kOrder; ++m) coefficients[m][c] += values[m] * term;
    }
  }

  // The nodes are the Jacobi matrix's eigenvalues (Golub and Welsch 1969).
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix<double, kOrder, kOrder>> solver;
  solver.computeFromTridiagonal(polynomials.centres, polynomials.norms.tail<kOrder - 1>(),
                                Eigen::EigenvaluesOnly);
  nodes = nodes.first(kOrder);
  for (int k = 0; k < kOrder; ++k) {
    nodes[k] = {};
    nodes[k].frequency_hz = polynomials.frequency_hz(solver.eigenvalues()(k));
  }
  prepare_bins(view, nodes);
  std::array<Wave, kOrder> at_nodes;
  trace_wave(view, reference, nodes, absl::MakeSpan(at_nodes));

  for (int k = 0; k < kOrder; ++k) {
    const std::array<double, kOrder> values = polynomials.at(solver.eigenvalues()(k));
    double inverse_weight = 0;
    for (int m = 0; m < kOrder; ++m) {
      inverse_weight += math::square(values[m]);
      for (size_t c = 0; c < 2; ++c) nodes[k].data[c] += values[m] * coefficients[m][c];
    }
    for (Complex& data : nodes[k].data) data *= at_nodes[k].strain_per_hz;
    nodes[k].weight = 1 / (inverse_weight * std::norm(at_nodes[k].strain_per_hz));
    if (!std::isfinite(nodes[k].weight)) return false;
  }
  return true;
}

}  // namespace knell::mbhb
