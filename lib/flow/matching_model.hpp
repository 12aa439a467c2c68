#pragma once

// Flow matching (Lipman et al., arXiv:2210.02747) for a posterior p(parameters | data), with the
// TResMlp network of Liang et al. (arXiv:2407.07125). It knows no physics.
//
// The *embedding* network sees the data once. It gives a context, and a Gaussian whose whitening
// takes the parameters to a residual z. The *velocity* network sees z, the context and the time,
// and its flow carries N(0, 1) at t = 0 to the distribution of z at t = 1.

#include <cstdint>

#include "lib/base/result.hpp"
#include "lib/flow/residual_net.hpp"

namespace knell::flow {

/// How noise z0 is joined to an example z1 in training.
enum class Path : std::uint8_t {
  kTrig,    ///< sin(pi t / 2) z1 + cos(pi t / 2) z0, which preserves the variance.
  kLinear,  ///< t z1 + (1 - t) z0.
};

struct MatchingShape {
  static constexpr size_t kMaxParameters = 64;
  static constexpr size_t kMaxData = 1 << 16;
  static constexpr size_t kMaxWidth = 2048;
  static constexpr size_t kMaxBlocks = 32;
  static constexpr size_t kContextSize = 64;
  /// A cosine and a sine of each of these, in cycles over the whole time.
  static constexpr std::array<double, 4> kTimeFrequencies = {0.25, 0.5, 1, 2};

  size_t parameter_count = 0;
  size_t data_count = 0;
  size_t embedding_width = 192;
  size_t embedding_blocks = 3;
  size_t width = 96;
  size_t blocks = 4;
  Path path = Path::kTrig;

  /// kOutOfRange for a count that is 0 or above its limit.
  Status validate() const;

  /// An *example* is a row of parameters and then data.
  [[nodiscard]] size_t example_size() const { return parameter_count + data_count; }

  /// Its outputs are the context, the Gaussian's mean, and the rows of its triangular whitening.
  [[nodiscard]] ResidualNet embedding() const;
  /// Its inputs are z, the context, and the time's embedding.
  [[nodiscard]] ResidualNet velocity() const;
  [[nodiscard]] size_t weight_count() const { return velocity().end(); }

  /// Random weights with which the Gaussian is the standard normal, and the velocity is 0.
  void initialise(Random& random, Span<float> weights) const;
};

/// A view of a network's numbers.
struct MatchingModel {
  MatchingShape shape;
  /// The networks see (x - centre) / spread of each column of an example.
  Span<const double> centres, spreads;
  Span<const float> weights;
};

/// The Gaussian of one sample, as the map z_i = exp(s_i) (r_i + sum_{j < i} u_ij r_j) of the
/// standardised parameters less their mean, r.
class Whitening {
 public:
  /// From a column of the embedding's output.
  Whitening(Rows<const float> embedded, size_t sample, size_t parameter_count);

  /// Both work in place.
  void whiten(Span<double> parameters) const;
  void colour(Span<double> z) const;

  [[nodiscard]] double log_determinant() const { return log_determinant_; }

  /// Writes `factor` times the gradient of |z|^2 / 2 - log_determinant to the sample's column.
  void write_gradient(Span<const double> parameters, Span<const double> z, double factor,
                      Rows<float> embedded_gradient) const;

 private:
  [[nodiscard]] static size_t mean_row(size_t i) { return MatchingShape::kContextSize + i; }
  /// Of u_ij, or for j = i, of s_i.
  [[nodiscard]] size_t triangle_row(size_t i, size_t j) const {
    return mean_row(count_) + i * (i + 1) / 2 + j;
  }
  [[nodiscard]] double at(size_t row) const { return embedded_[row][sample_]; }

  Rows<const float> embedded_;
  size_t sample_, count_;
  std::array<double, MatchingShape::kMaxParameters> scales_;
  double log_determinant_ = 0;
};

/// Both networks, for one batch. Each thread needs its own.
class MatchingPass {
 public:
  static constexpr size_t kBatch = ResidualPass::kBatch;

  MatchingPass(Arena& arena, const MatchingShape& shape);

  /// Standardises one sample's data into the embedding's input.
  void set_data(const MatchingModel& model, size_t sample, Span<const double> data);
  /// Runs the embedding, and hands its context to the velocity network.
  void embed(const MatchingModel& model);
  void set_times(Span<const double> times);

  [[nodiscard]] Whitening whitening(size_t sample) const {
    return {embedding.output(), sample, parameter_count_};
  }
  /// The velocity network's z.
  [[nodiscard]] Rows<float> positions() const {
    return velocity.input().slice(0, parameter_count_);
  }

  ResidualPass embedding, velocity;

 private:
  size_t parameter_count_;
};

}  // namespace knell::flow
