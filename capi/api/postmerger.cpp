// The post-merger likelihood, its fit and the reconstruction.

#include "capi/api/gated_data.hpp"
#include "capi/api/model.hpp"
#include "capi/api/network.hpp"
#include "capi/api/pool.hpp"
#include "capi/api/prior.hpp"
#include "capi/api/subset_fits.hpp"
#include "capi/kiss_fourier.hpp"
#include "capi/merger_time.hpp"
#include "lib/inference/postmerger_fit.hpp"
#include "lib/postmerger/likelihood.hpp"
#include "lib/postmerger/reconstruction.hpp"
#include "lib/postmerger/waveform.hpp"

using namespace knell;
using namespace knell::capi;
using inference::PostmergerFit;
using postmerger::Likelihood;

namespace {

Digest digest_of(const detector::Band& band, const GatedData& data) {
  Digest digest = {hash_bytes(&band, sizeof(band))};
  digest.sketch.add_exact(hash<std::uint64_t>({band.sample_count, band.first_bin}));
  digest.sketch.add_relative(band.sample_rate_hz);
  for (const detector::Observation& seen : data.observations()) {
    digest.hash = hash(seen.strain_per_hz, hash(seen.psd_per_hz, digest.hash));
    digest.hash = hash_bytes(&seen.response, sizeof(seen.response), digest.hash);
    digest.sketch.add_spectrum(seen.strain_per_hz, seen.psd_per_hz, band.duration_s());
    const auto& [f_plus, f_cross, arrival_s] = seen.response;
    for (const double value : {f_plus, f_cross, arrival_s}) digest.sketch.add_absolute(value);
  }
  return digest;
}

GatedData usable_data(const knell_network& network) {
  const detector::Band& band = network.band;
  require(band.sample_count >= Likelihood::kMinSampleCount &&
              band.sample_count <= Likelihood::kMaxSampleCount,
          "duration is ", band.duration_s(), " s, which is ", band.sample_count,
          " samples; expected ", Likelihood::kMinSampleCount, " to ", Likelihood::kMaxSampleCount);
  for (const auto& one : network.detectors) {
    require(!one.strain_per_hz.empty(), "the detector ", one.site->name, " has no data");
  }
  return GatedData(network);
}

Likelihood make_likelihood(const detector::Band& band, const GatedData& data, Arena arena) {
  KissFourier fourier;
  const auto made = Likelihood::create(band, data.observations(), fourier, arena, data.gates());
  require(made.ok() && std::isfinite(made->log_noise_evidence()),
          "the strain is too large for its noise curve to give a finite likelihood");
  return *made;
}

/// Shared between the handle and the fits that are made from it.
struct Model {
  explicit Model(const knell_network& network) : Model(network, usable_data(network)) {}

  Model(const knell_network& network, const GatedData& data)
      : band(network.band),
        digest(digest_of(band, data)),
        times(postmerger::usable_times(band, data.observations(), network.conditioning)),
        gate(data.summary()),
        block(Likelihood::workspace_size(band, data.gates())),
        likelihood(make_likelihood(band, data, block.arena())) {}

  /// The gate's modes hold only for oscillators that start where it ends.
  void require_start_at_gate(postmerger::TimeRange merger) const {
    if (gate.is_applied == 0) return;
    require(merger.earliest_s == gate.time_s && merger.latest_s == gate.time_s,
            "the data are gated up to ", gate.time_s,
            " s after geocent_time, to remove an "
            "inspiral, and the merger time must be fixed there. If it is uncertain, make "
            "geocent_time the latest that it can be, and leave the merger time out");
  }

  detector::Band band;
  Digest digest;
  postmerger::TimeRange times;
  knell_gate gate;
  Block block;
  Likelihood likelihood;
  mutable ScratchStore scratch;
};

class PostmergerSampler final : public ModelSampler<Model, PostmergerFit> {
 public:
  PostmergerSampler(SamplerSetup made_from, std::shared_ptr<const Model> source, bool wants_flow,
                    std::shared_ptr<const InspiralForFit> joined)
      : ModelSampler(std::move(made_from), std::move(source), joined ? &joined->prior : nullptr),
        joined_(std::move(joined)),
        subsets_(model().likelihood, setup, fit(), wants_flow,
                 joined_ ? joined_->inspiral : nullptr) {}

  [[nodiscard]] SubsetFits& subsets() const { return subsets_; }
  [[nodiscard]] bool is_extended() const override { return subsets_.enabled(); }
  [[nodiscard]] sampler::Progress progress() const override { return subsets_.progress(); }
  [[nodiscard]] sampler::Summary summary() const override { return subsets_.summary(); }
  void step() override { subsets_.is_under_way() ? subsets_.step() : ModelSampler::step(); }

  void visit_state(StateVisitor visit) const override {
    ModelSampler::visit_state(visit);
    subsets_.visit_state(visit);
  }

  [[nodiscard]] bool has_sound_state() const override {
    return ModelSampler::has_sound_state() && subsets_.has_sound_state();
  }

  [[nodiscard]] size_t derived_count() const override { return 1 + (joined_ ? kInspiralRows : 0); }

  void write_draws(Rows<double> values, Rows<double> extras) const override {
    const std::lock_guard lock(scratch_in_use_);
    value_of(fit().draws(values, extras[0], extras[1], extras[2], *setup.executor));
    if (!joined_) return;
    joined_->prior.draw_inspirals(values, setup.settings.seed, extras.slice(3, kInspiralRows),
                                  *setup.executor);
  }

 private:
  static constexpr size_t kInspiralRows = postmerger::JointPrior::kInspiralRowCount;

  std::shared_ptr<const InspiralForFit> joined_;  ///< Null for exact values.
  mutable std::mutex scratch_in_use_;
  mutable SubsetFits subsets_;
};

SubsetFits& subsets_of(const knell_sampler* sampler) {
  const auto* run = dynamic_cast<const PostmergerSampler*>(&deref(sampler, "sampler"));
  require(run != nullptr, "only a post-merger fit has subsets of oscillators");
  return run->subsets();
}

void require_point_size(int64_t dimension) {
  require(postmerger::is_point_size(dimension), "a point has ", dimension,
          " parameters; expected 5, 10, 15 or 20, or one more for a merger time");
}

Rows<const double> points_of(const double* points, int64_t length, int64_t count,
                             int64_t dimension) {
  require_point_size(dimension);
  const Rows<const double> table = rows(points, length, count, dimension, "points");
  require_finite(table.flat(), "points");
  return table;
}

/// The points on a clock at whose zero no waveform has begun.
Vector<double> without_negative_times(Rows<const double> points, double sample_rate_hz) {
  Vector<double> moved(points.flat().begin(), points.flat().end());
  const auto lead = static_cast<double>(postmerger::lead_samples(points, sample_rate_hz));
  for (size_t i = 1; lead > 0 && i <= points.count(); ++i) {
    moved[i * points.width() - 1] += lead / sample_rate_hz;
  }
  return moved;
}

/// Calls one of the likelihood's functions that give a value for each point.
template <class Function>
void map_points(const Model& model, Function function, const double* points, int64_t length,
                Span<double> values, const knell_pool* pool) {
  if (values.empty() && length == 0) return;
  require(!values.empty(), "count is 0, but points is not empty");
  const auto table = points_of(points, length, length_of(values), length / length_of(values));
  for (size_t i = 0; function == &Likelihood::evaluate && i < table.count(); ++i) {
    const double time_s = postmerger::has_merger_time(table.width()) ? table[i].back() : 0;
    model.require_start_at_gate({time_s, time_s});
  }
  const auto executor = executor_of(values.size() > 1 ? pool : nullptr);
  model.scratch.lend(model.likelihood.scratch_size(executor->worker_count()), [&](Arena scratch) {
    value_of((model.likelihood.*function)(table, values, *executor, scratch));
  });
}

/// `inspiral` may be null.
std::unique_ptr<PostmergerSampler> make_sampler(const std::shared_ptr<const Model>& model,
                                                const std::shared_ptr<const Inspiral>& inspiral,
                                                const knell_prior* priors, int64_t dimension,
                                                const knell_sampler_options* options,
                                                const knell_pool* pool) {
  require_point_size(dimension);
  const Vector<Prior> converted = priors_from_c(priors, dimension);
  const bool has_time = postmerger::has_merger_time(dimension);
  if (has_time) require_usable_times(priors[dimension - 1], model->times);
  model->require_start_at_gate(has_time ? times_of(priors[dimension - 1])
                                        : postmerger::TimeRange());
  const auto settings = settings_from_c(options, PostmergerFit::default_settings(converted));
  Digest data = model->digest;
  std::shared_ptr<const InspiralForFit> joined;
  if (inspiral) {
    inspiral->add_to(data);
    joined = make_shared_const<InspiralForFit>(InspiralForFit::Arguments{
        inspiral, converted, postmerger::all_of(inspiral->oscillators.size())});
  }
  return std::make_unique<PostmergerSampler>(
      SamplerSetup{converted, settings, data, executor_of(pool)}, model,
      options_or_defaults(options).method == KNELL_METHOD_FLOW, joined);
}

}  // namespace

struct knell_postmerger : Allocated {
  std::shared_ptr<const Model> model;
};

knell_status knell_postmerger_create(const knell_network* network, knell_postmerger** likelihood,
                                     knell_error* error) {
  return create(likelihood, error, [&] {
    auto made = std::make_unique<knell_postmerger>();
    made->model = make_shared_const<Model>(deref(network, "network"));
    return made;
  });
}

void knell_postmerger_free(knell_postmerger* likelihood) { delete likelihood; }

knell_status knell_postmerger_get_noise_evidence(const knell_postmerger* likelihood,
                                                 double* log_evidence, knell_error* error) {
  return guard(error, [&] {
    deref(log_evidence, "log_evidence") =
        deref(likelihood, "likelihood").model->likelihood.log_noise_evidence();
  });
}

knell_status knell_postmerger_get_gate(const knell_postmerger* likelihood, knell_gate* gate,
                                       knell_error* error) {
  return guard(error, [&] { deref(gate, "gate") = deref(likelihood, "likelihood").model->gate; });
}

knell_status knell_postmerger_get_time_range(const knell_postmerger* likelihood, double* earliest_s,
                                             double* latest_s, knell_error* error) {
  return guard(error, [&] {
    const postmerger::TimeRange& times = deref(likelihood, "likelihood").model->times;
    deref(earliest_s, "earliest_s") = times.earliest_s;
    deref(latest_s, "latest_s") = times.latest_s;
  });
}

knell_status knell_postmerger_evaluate(const knell_postmerger* likelihood, const double* points,
                                       int64_t points_length, double* log_likelihood_ratio,
                                       int64_t count, const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    map_points(*deref(likelihood, "likelihood").model, &Likelihood::evaluate, points, points_length,
               array(log_likelihood_ratio, count, "log_likelihood_ratio"), pool);
  });
}

knell_status knell_postmerger_get_spectral_peaks(const knell_postmerger* likelihood,
                                                 const double* points, int64_t points_length,
                                                 double* peak_hz, int64_t count,
                                                 const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    map_points(*deref(likelihood, "likelihood").model, &Likelihood::spectral_peaks, points,
               points_length, array(peak_hz, count, "peak_hz"), pool);
  });
}

knell_status knell_postmerger_create_sampler(const knell_postmerger* likelihood,
                                             const knell_prior* priors, int64_t dimension,
                                             const knell_sampler_options* options,
                                             const knell_pool* pool, knell_sampler** sampler,
                                             knell_error* error) {
  return create(sampler, error, [&] {
    return make_sampler(deref(likelihood, "likelihood").model, nullptr, priors, dimension, options,
                        pool);
  });
}

knell_status knell_inspiral_create_sampler(const knell_inspiral* inspiral,
                                           const knell_postmerger* likelihood,
                                           const knell_prior* priors, int64_t dimension,
                                           const knell_sampler_options* options,
                                           const knell_pool* pool, knell_sampler** sampler,
                                           knell_error* error) {
  return create(sampler, error, [&] {
    return make_sampler(deref(likelihood, "likelihood").model, deref(inspiral, "inspiral").shared,
                        priors, dimension, options, pool);
  });
}

knell_status knell_postmerger_fit_subsets(knell_sampler* sampler, knell_error* error) {
  return guard(error, [&] { subsets_of(sampler).enable(); });
}

knell_status knell_postmerger_get_hypothesis(const knell_sampler* sampler, int64_t kind,
                                             int64_t index, knell_hypothesis* hypothesis,
                                             knell_error* error) {
  return guard(error, [&] {
    deref(hypothesis, "hypothesis") = subsets_of(sampler).hypothesis(kind, index);
  });
}

knell_status knell_postmerger_reconstruct(const knell_postmerger* likelihood, const double* points,
                                          int64_t points_length, int64_t dimension,
                                          double* waveforms, int64_t waveforms_length,
                                          double* amplitude_per_hz, int64_t amplitude_length,
                                          const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    const detector::Band& band = deref(likelihood, "likelihood").model->band;
    require_point_size(dimension);
    auto draws = points_of(points, points_length, points_length / dimension, dimension);
    require(draws.count() > 0, "points is empty");
    Vector<double> moved;
    if (postmerger::has_merger_time(dimension)) {
      moved = without_negative_times(draws, band.sample_rate_hz);
      draws = {moved.data(), draws.count(), draws.width()};
    }
    const size_t levels = postmerger::kReconstructionLevels.size();
    rows(waveforms, waveforms_length, levels, band.sample_count, "waveforms");
    const postmerger::Reconstruction result = {
        {complex_output(waveforms, waveforms_length, "waveforms").data(), levels,
         band.sample_count / 2},
        rows(amplitude_per_hz, amplitude_length, levels, band.bin_count(), "amplitude_per_hz")};

    const auto executor = executor_of(pool);
    KissFourier fourier;
    const Block scratch(postmerger::reconstruction_scratch_size(band, executor->worker_count()));
    value_of(postmerger::reconstruct(band, draws, fourier, *executor, scratch.arena(), result));
    require_computed(array(waveforms, waveforms_length, "waveforms"), "points");
    require_computed(array(amplitude_per_hz, amplitude_length, "amplitude_per_hz"), "points");
  });
}
