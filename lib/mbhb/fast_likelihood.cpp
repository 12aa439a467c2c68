#include "lib/mbhb/fast_likelihood.hpp"

#include <cmath>

#include "lib/mbhb/quadrature.hpp"

namespace knell::mbhb {
namespace {

constexpr size_t kMaxNodes = 1 << 13;

/// The error in ln L that one stretch may have. The errors of different stretches are independent.
constexpr double kStretchTolerance = 0.004;

/// How much higher a stretch ends than it starts, at most: for a search, and before refinement.
constexpr double kSketchRatio = 1.2;
constexpr double kFirstRatio = 2.0;

/// Each windowed template takes milliseconds, so fewer anchors check against it.
constexpr size_t kWindowedAnchors = 8;

using Values = std::array<double, FastLikelihood::kMaxAnchors>;

Values values_on(const View& view, Span<const Bin> bins, Rows<const double> anchors) {
  Values values{};
  evaluate_on_grid(view, bins, anchors, absl::MakeSpan(values));
  return values;
}

double largest_difference(const Values& a, const Values& b, size_t count) {
  double largest = 0;
  for (size_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

double largest_difference(const View& view, Span<const Bin> a, Span<const Bin> b,
                          Rows<const double> anchors) {
  return largest_difference(values_on(view, a, anchors), values_on(view, b, anchors),
                            anchors.count());
}

}  // namespace

FastLikelihood::FastLikelihood(Arena& arena, const Likelihood& full)
    : full_(full),
      state_(arena.take<State>(1)),
      nodes_(arena.take<Bin>(std::min(kMaxNodes, full.bins().size()))),
      bins_(arena.take_uninitialised<Bin>(full.bins().size())),
      waves_(arena.take_uninitialised<Wave>(full.bins().size())),
      windowed_(full.take_windowed_signals(arena, 1)) {}

size_t FastLikelihood::workspace_size(const Likelihood& full) {
  return Arena::measure([&](Arena& arena) { return FastLikelihood(arena, full); });
}

Result<FastLikelihood> FastLikelihood::create(const Likelihood& full, Rows<const double> anchors,
                                              Arena& arena) {
  KNELL_TRY(validate_points(anchors, anchors.count()));
  if (anchors.count() == 0) return Error::kInvalidArgument;
  FastLikelihood fast(arena, full);
  if (arena.exhausted()) return Error::kWorkspaceTooSmall;
  fast.heterodyne(anchors[0], anchors.slice(0, kMaxAnchors));
  return fast;
}

Status FastLikelihood::evaluate(Rows<const double> points, Span<double> log_likelihood_ratio,
                                Executor& executor) const {
  KNELL_TRY(validate_points(points, log_likelihood_ratio.size()));
  evaluate_in_chunks(view(), nodes(), points, log_likelihood_ratio, executor);
  return Ok{};
}

void FastLikelihood::set_reference(Span<const double> reference) {
  State fresh;
  copy(reference, fresh.reference);
  fresh.ignores_time_limits = windowed_.empty() ? 0 : 1;
  state_[0] = fresh;
}

void FastLikelihood::use_all_bins() {
  state_[0].node_count = state_[0].ignores_time_limits = 0;
  state_[0].offset = 0;
}

void FastLikelihood::weigh_bins() {
  state_[0].offset = 0;
  copy(full_.bins(), bins_);
  trace_wave(view(), state_[0].reference, bins_, waves_);
  if (uses_window()) apply_window();
}

// Moves a part of the signal out of the data, and what it adds to ln L into the offset.
void FastLikelihood::take_out(const WindowedSignal::Channels& signal, Bin& bin) {
  for (size_t c = 0; c < signal.size(); ++c) {
    state_[0].offset +=
        bin.weight * (std::conj(signal[c]) * (bin.data[c] - signal[c] / 2.0)).real();
    bin.data[c] -= signal[c];
  }
}

// Near the reference, the window multiplies each bin by the same factor as it does the reference's.
// That factor then moves into the bin's weight and data. It also mixes in bins that divide the
// signal otherwise between A and E, which leaves a remainder that no factor gives.
void FastLikelihood::apply_window() {
  const Point& reference = state_[0].reference;
  const Span<const WindowedSignal::Channels> windowed = windowed_[0].compute(reference, bins_);
  std::array<Michelson, 128> signal;
  for (size_t i = 0; i < bins_.size(); ++i) {
    if (i % signal.size() == 0) {
      trace_signal(view(), reference, bins_.subspan(i, signal.size()), absl::MakeSpan(signal));
    }
    const auto& [x, y, z] = signal[i % signal.size()];
    const Complex a = detector::channel_a(x, y, z);
    const Complex e = detector::channel_e(x, y, z);
    const double power = std::norm(a) + std::norm(e);
    const auto& [windowed_a, windowed_e] = windowed[i];
    const Complex factor =
        power > 0 ? (windowed_a * std::conj(a) + windowed_e * std::conj(e)) / power : 1;
    if (state_[0].is_best_fit != 0) {
      take_out({windowed_a - factor * a, windowed_e - factor * e}, bins_[i]);
    }
    const double gain = std::norm(factor);
    bins_[i].weight *= gain > 1e-24 ? gain : 0;
    for (Complex& data : bins_[i].data) data *= gain > 1e-24 ? std::conj(factor) / gain : 0;
  }
}

// The bins that a nearby source may or may not have, since a spectrum's model starts abruptly.
FastLikelihood::Stretch FastLikelihood::start_of_signal() const {
  const double start_s = view().earliest_s;
  if (start_s == -math::kInfinity) return {0, 0};
  const double length_s = std::max(0.0, state_[0].reference[kCoalescenceTime] - start_s);
  // Sky modes differ by up to 1000 s at the barycentre.
  const double margin_s = std::min(1500 + 0.01 * length_s, length_s / 2);
  const auto first_after = [&](double time_s) -> size_t {
    const auto is_after = [&](const Wave& wave) { return wave.time_s >= time_s; };
    return std::find_if(waves_.begin(), waves_.end(), is_after) - waves_.begin();
  };
  return {std::max<size_t>(first_after(start_s - margin_s), 1) - 1,
          std::min(first_after(start_s + margin_s) + 1, bins_.size())};
}

size_t FastLikelihood::end_of_signal(Rows<const double> anchors) const {
  double highest_hz = highest_frequency_hz(state_[0].reference);
  for (size_t i = 0; i < anchors.count(); ++i) {
    highest_hz = std::max(highest_hz, highest_frequency_hz(anchors[i]));
  }
  const auto is_inside = [&](const Bin& bin) { return bin.frequency_hz < 1.1 * highest_hz; };
  return std::partition_point(bins_.begin(), bins_.end(), is_inside) - bins_.begin();
}

void FastLikelihood::cover(Stretch range, double frequency_ratio, const Test& test) {
  // A shift of the arrival time turns the phase evenly with frequency, which limits a stretch's
  // width. The antenna pattern turns with time, which limits its length.
  const double widest_hz = (frequency_ratio - 1) * 0.01;
  const double longest_s =
      (frequency_ratio - 1) * std::min(full_.view().formation.period_s / 2, 30 * data::kDayS);
  for (size_t first = range.first; first < range.end;) {
    const double start_hz = bins_[first].frequency_hz;
    const double end_hz =
        std::min(start_hz * frequency_ratio, std::max(start_hz + widest_hz, 1.03 * start_hz));
    const double end_s = std::max(waves_[first].time_s, full_.view().earliest_s) + longest_s;
    size_t end = std::min(first + 2 * kNodesPerStretch, range.end);
    while (end < range.end && bins_[end].frequency_hz < end_hz && waves_[end].time_s < end_s) ++end;
    add_stretch({first, end}, test);
    first = end;
  }
}

void FastLikelihood::add_stretch(Stretch stretch, const Test& test) {
  const size_t count = stretch.end - stretch.first;
  if (count <= kNodesPerStretch + 2) return add_bins(stretch);
  const Span<const Bin> bins = bins_.subspan(stretch.first, count);
  if (std::none_of(bins.begin(), bins.end(), [](const Bin& bin) { return bin.weight > 0; })) return;

  std::uint64_t& node_count = state_[0].node_count;
  const Span<Bin> nodes = nodes_.subspan(node_count, kNodesPerStretch);
  if (nodes.size() < kNodesPerStretch) return;
  if (make_nodes(view(), state_[0].reference, bins, waves_.subspan(stretch.first, count), nodes)) {
    // With half of the room gone, the rest goes to covering the band at all.
    const bool is_crowded = node_count > kMaxNodes / 2;
    if (is_crowded || largest_difference(view(), nodes, bins, test.anchors) < test.tolerance) {
      node_count += kNodesPerStretch;
      return;
    }
  }
  const size_t middle = stretch.first + count / 2;
  add_stretch({stretch.first, middle}, test);
  add_stretch({middle, stretch.end}, test);
}

void FastLikelihood::add_bins(Stretch stretch) {
  std::uint64_t& node_count = state_[0].node_count;
  for (size_t i = stretch.first; i < stretch.end && node_count < nodes_.size(); ++i) {
    if (bins_[i].weight > 0) nodes_[node_count++] = bins_[i];
  }
}

void FastLikelihood::sketch(Span<const double> reference) {
  set_reference(reference);
  weigh_bins();
  const Rows<const double> none(nullptr, 0, kParameterCount);
  cover({start_of_signal().end, end_of_signal(none)}, kSketchRatio, {none, math::kInfinity});
  state_[0].ignores_time_limits = is_heterodyned() ? 1 : 0;
}

void FastLikelihood::heterodyne(Span<const double> reference, Rows<const double> anchors) {
  set_reference(reference);
  state_[0].is_best_fit = 1;
  weigh_bins();
  place_nodes(anchors, 1);
}

void FastLikelihood::cover_prior(Span<const double> reference) {
  set_reference(reference);
  use_all_bins();
  state_[0].covers_prior = 1;
}

void FastLikelihood::place_nodes(Rows<const double> anchors, double inverse_temperature) {
  const Test test = {anchors, kStretchTolerance / inverse_temperature};
  const Stretch start = start_of_signal();
  state_[0].node_count = 0;
  cover({0, start.first}, kFirstRatio, test);
  add_bins(start);
  cover({start.end, covers_prior() ? bins_.size() : end_of_signal(anchors)}, kFirstRatio, test);
  if (!is_heterodyned()) use_all_bins();
  state_[0].error = measure_error(anchors);
  // Should the nodes run out, the bins themselves are slow but exact.
  if (!uses_window() && inverse_temperature * state_[0].error > 3 * kTolerance) {
    use_all_bins();
    state_[0].error = 0;
  }
}

double FastLikelihood::measure_error(Rows<const double> anchors) {
  if (!uses_window()) return largest_difference(view(), nodes(), full_.bins(), anchors);
  anchors = anchors.slice(0, kWindowedAnchors);
  Values exact{};
  for (size_t i = 0; i < anchors.count(); ++i) {
    exact[i] = full_.evaluate_windowed(anchors[i], windowed_[0]);
  }
  return largest_difference(values_on(view(), nodes(), anchors), exact, anchors.count());
}

void FastLikelihood::refine(Rows<const double> anchors, double inverse_temperature) {
  if (!is_heterodyned() && !covers_prior()) return;
  weigh_bins();
  // More nodes cannot mend the window's share of the error, so only the rest decides.
  const double error =
      is_heterodyned() ? largest_difference(view(), nodes(), bins_, anchors) : math::kInfinity;
  if (inverse_temperature * error > kTolerance) return place_nodes(anchors, inverse_temperature);
  state_[0].error = uses_window() ? std::max(error, state_[0].error) : error;
}

void FastLikelihood::visit_state(StateVisitor visit) {
  visit("fast_likelihood.state", bytes_of(state_));
  visit("fast_likelihood.nodes", bytes_of(nodes_));
}

}  // namespace knell::mbhb
