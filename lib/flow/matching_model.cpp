#include "lib/flow/matching_model.hpp"

#include "lib/math/elementary.hpp"

namespace knell::flow {
namespace {

/// A parameter that the data fix exactly would otherwise drive its scale to overflow.
constexpr double kMaxLogScale = 14;
constexpr double kPositionGain = 3.3;

}  // namespace

Status MatchingShape::validate() const {
  const auto is_within = [](size_t count, size_t most) { return count > 0 && count <= most; };
  const bool valid = is_within(parameter_count, kMaxParameters) &&
                     is_within(data_count, kMaxData) && is_within(embedding_width, kMaxWidth) &&
                     is_within(embedding_blocks, kMaxBlocks) && is_within(width, kMaxWidth) &&
                     is_within(blocks, kMaxBlocks);
  if (!valid) return Error::kOutOfRange;
  return Ok{};
}

ResidualNet MatchingShape::embedding() const {
  const size_t gaussian_size = parameter_count + parameter_count * (parameter_count + 1) / 2;
  return {data_count, embedding_width, embedding_blocks, kContextSize + gaussian_size, 0};
}

ResidualNet MatchingShape::velocity() const {
  const size_t inputs = parameter_count + kContextSize + 2 * kTimeFrequencies.size();
  return {inputs, width, blocks, parameter_count, embedding().end()};
}

// With weights as small as the context's, the velocity would start nearly linear in z, and it would
// never learn to part two modes.
void MatchingShape::initialise(Random& random, Span<float> weights) const {
  embedding().initialise(random, weights);
  velocity().initialise(random, weights);
  const Dense first = velocity().layer(0);
  const double position_sigma = kPositionGain / std::sqrt(static_cast<double>(parameter_count));
  for (size_t i = 0; i < first.outputs; ++i) {
    const Span<float> row = first.rows(weights)[i].first(first.inputs);
    for (float& weight : row.first(parameter_count))
      weight = static_cast<float>(position_sigma * random.normal());
    for (float& weight : row.last(2 * kTimeFrequencies.size()))
      weight = static_cast<float>(random.normal());
  }
}

Whitening::Whitening(Rows<const float> embedded, size_t sample, size_t parameter_count)
    : embedded_(embedded), sample_(sample), count_(parameter_count) {
  for (size_t i = 0; i < count_; ++i) {
    scales_[i] = std::clamp(at(triangle_row(i, i)), -kMaxLogScale, kMaxLogScale);
    log_determinant_ += scales_[i];
  }
  math::exp({scales_.data(), count_}, {scales_.data(), count_});
}

void Whitening::whiten(Span<double> parameters) const {
  const Span<double> r = parameters;
  for (size_t i = 0; i < count_; ++i) r[i] -= at(mean_row(i));
  for (size_t i = count_; i-- > 0;) {
    for (size_t j = 0; j < i; ++j) r[i] += at(triangle_row(i, j)) * r[j];
    r[i] *= scales_[i];
  }
}

void Whitening::colour(Span<double> z) const {
  for (size_t i = 0; i < count_; ++i) {
    z[i] /= scales_[i];
    for (size_t j = 0; j < i; ++j) z[i] -= at(triangle_row(i, j)) * z[j];
  }
  for (size_t i = 0; i < count_; ++i) z[i] += at(mean_row(i));
}

void Whitening::write_gradient(Span<const double> parameters, Span<const double> z, double factor,
                               Rows<float> embedded_gradient) const {
  const auto write = [&](size_t row, double value) {
    embedded_gradient[row][sample_] = static_cast<float>(factor * value);
  };
  for (size_t j = 0; j < count_; ++j) {
    const double r = parameters[j] - at(mean_row(j));
    double by_r = z[j] * scales_[j];
    for (size_t i = j + 1; i < count_; ++i) {
      by_r += z[i] * scales_[i] * at(triangle_row(i, j));
      write(triangle_row(i, j), z[i] * scales_[i] * r);
    }
    write(mean_row(j), -by_r);
    const double by_log_scale = z[j] * z[j] - 1;
    const bool is_held = at(triangle_row(j, j)) > kMaxLogScale && by_log_scale < 0;
    write(triangle_row(j, j), is_held ? 0 : by_log_scale);
  }
}

MatchingPass::MatchingPass(Arena& arena, const MatchingShape& shape)
    : embedding(arena, shape.embedding()),
      velocity(arena, shape.velocity()),
      parameter_count_(shape.parameter_count) {}

void MatchingPass::set_data(const MatchingModel& model, size_t sample, Span<const double> data) {
  for (size_t k = 0; k < data.size(); ++k) {
    const size_t column = parameter_count_ + k;
    embedding.input()[k][sample] =
        static_cast<float>((data[k] - model.centres[column]) / model.spreads[column]);
  }
}

void MatchingPass::embed(const MatchingModel& model) {
  embedding.forward(model.weights);
  copy(embedding.output().slice(0, MatchingShape::kContextSize).flat(),
       velocity.input().slice(parameter_count_, MatchingShape::kContextSize).flat());
}

void MatchingPass::set_times(Span<const double> times) {
  size_t row = parameter_count_ + MatchingShape::kContextSize;
  for (const double frequency : MatchingShape::kTimeFrequencies) {
    std::array<double, kBatch> cosines{}, sines{};
    for (size_t n = 0; n < kBatch; ++n) cosines[n] = frequency * times[n];
    math::phasor(cosines, absl::MakeSpan(cosines), absl::MakeSpan(sines));
    copy(cosines, velocity.input()[row++]);
    copy(sines, velocity.input()[row++]);
  }
}

}  // namespace knell::flow
