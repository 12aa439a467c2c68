// In units of their prior widths W, the amplitudes have the precision P = 1 + beta W G W = L L^T.
// With u = L^-1 beta W b, the marginal is exp(|u|^2 / 2) / det L, and a draw is W L^-T (u + noise).

#include "lib/postmerger/linear_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/postmerger/amplitude_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

using namespace postmerger;

/// The conditional of one vector's worth of particles, those from `lane` on.
class Conditional {
 public:
  Conditional(const LinearModel& model, size_t count, const QuadratureLanes& widths, double beta,
              size_t lane)
      : model_(model), count_(count), lane_(lane) {
    for (size_t a = 0; a < count; ++a) {
      width_[a] = load(&widths[a][lane]);
      add_row(a, splat(beta) * width_[a]);
    }
  }

  [[nodiscard]] Doubles log_marginal() const {
    Doubles squares = splat(0.0);
    Doubles inverse_determinant = splat(1.0);
    for (size_t a = 0; a < count_; ++a) {
      squares = hn::MulAdd(whitened_[a], whitened_[a], squares);
      inverse_determinant = inverse_determinant * inverse_diagonal_[a];
    }
    return hn::MulAdd(splat(0.5), squares, log_lanes(inverse_determinant));
  }

  void draw(const QuadratureLanes& normals, QuadratureLanes& amplitudes) const {
    Doubles scaled[kMaxQuadratures];
    for (size_t a = count_; a-- > 0;) {
      Doubles rest = whitened_[a] + load(&normals[a][lane_]);
      for (size_t b = a + 1; b < count_; ++b) rest = hn::NegMulAdd(lower_[b][a], scaled[b], rest);
      scaled[a] = rest * inverse_diagonal_[a];
      store(scaled[a] * width_[a], &amplitudes[a][lane_]);
    }
  }

  [[nodiscard]] Doubles log_likelihood(const QuadratureLanes& amplitudes) const {
    Doubles total = splat(0.0);
    for (size_t a = 0; a < count_; ++a) {
      const Doubles own = load(&amplitudes[a][lane_]);
      Doubles pull = hn::NegMulAdd(splat(0.5) * own, gram(a, a), load(&model_.overlaps[a][lane_]));
      for (size_t b = 0; b < a; ++b) {
        pull = hn::NegMulAdd(load(&amplitudes[b][lane_]), gram(a, b), pull);
      }
      total = hn::MulAdd(own, pull, total);
    }
    return total;
  }

 private:
  [[nodiscard]] Doubles gram(size_t a, size_t b) const { return load(&model_.gram[a][b][lane_]); }

  /// Row `a` of Cholesky's factor, and element `a` of u.
  void add_row(size_t a, Doubles beta_width) {
    Doubles diagonal = hn::MulAdd(beta_width * width_[a], gram(a, a), splat(1.0));
    Doubles pull = beta_width * load(&model_.overlaps[a][lane_]);
    for (size_t b = 0; b < a; ++b) {
      Doubles entry = beta_width * width_[b] * gram(a, b);
      for (size_t k = 0; k < b; ++k) entry = hn::NegMulAdd(lower_[a][k], lower_[b][k], entry);
      lower_[a][b] = entry * inverse_diagonal_[b];
      diagonal = hn::NegMulAdd(lower_[a][b], lower_[a][b], diagonal);
      pull = hn::NegMulAdd(lower_[a][b], whitened_[b], pull);
    }
    inverse_diagonal_[a] = splat(1.0) / hn::Sqrt(diagonal);
    whitened_[a] = pull * inverse_diagonal_[a];
  }

  Doubles width_[kMaxQuadratures];
  Doubles lower_[kMaxQuadratures][kMaxQuadratures];
  Doubles inverse_diagonal_[kMaxQuadratures];
  Doubles whitened_[kMaxQuadratures];
  const LinearModel& model_;
  size_t count_;
  size_t lane_;
};

void draw_in_lanes(const LinearModel& model, size_t quadrature_count, const QuadratureLanes& widths,
                   double inverse_temperature, const QuadratureLanes& normals,
                   AmplitudeDraw& draw) {
  for (size_t lane = 0; lane < kFloatLanes; lane += kDoubleLanes) {
    const Conditional conditional(model, quadrature_count, widths, inverse_temperature, lane);
    store(conditional.log_marginal(), &draw.log_marginal[lane]);
    conditional.draw(normals, draw.amplitudes);
    store(conditional.log_likelihood(draw.amplitudes), &draw.log_likelihood[lane]);
  }
}

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(draw_in_lanes);

void postmerger::draw_amplitudes(const LinearModel& model, size_t quadrature_count,
                                 const QuadratureLanes& widths, double inverse_temperature,
                                 const QuadratureLanes& normals, AmplitudeDraw& draw) {
  const auto kernel = HWY_DYNAMIC_DISPATCH(draw_in_lanes);
  kernel(model, quadrature_count, widths, inverse_temperature, normals, draw);
}

}  // namespace knell
#endif
