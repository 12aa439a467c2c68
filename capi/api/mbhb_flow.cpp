// What a black-hole flow is for: setting that for training, and checking it for a fit.

#include "capi/api/mbhb_flow.hpp"

#include "capi/api/mbhb.hpp"
#include "capi/api/pool.hpp"
#include "capi/api/tdi_data.hpp"
#include "capi/api/trainer.hpp"
#include "capi/flow_format.hpp"
#include "lib/data/trained_flow.hpp"
#include "lib/inference/mbhb_training.hpp"

using namespace knell;
using namespace knell::capi;
using inference::MbhbExamples;
using mbhb::FlowScope;

namespace {

constexpr TrainingPlan kDefaultPlan = {
    {mbhb::Summary::kTargetCount, mbhb::Summary::kFeatureCount, 192, 3, 96, 4},
    {.rounds = 2500, .batch_size = 1024, .learning_rate = 3e-3, .may_overfit = false}};

constexpr double kLeastUsableLeadS = 600;
/// A share of the duration. Sampling moves a segment's ends by less.
constexpr double kSegmentTolerance = 0.002;

std::shared_ptr<const Flow> built_in_flow() {
  static const auto flow = std::make_shared<const Flow>(decode_flow(data::taiji_flow()));
  return flow;
}

/// For a message, in which a double would have up to 17 digits.
float shortened(double value) { return static_cast<float>(value); }

template <class... Pieces>
void require_in_scope(bool condition, const Pieces&... cause) {
  require(condition, "the flow was not trained for this case: ", cause...,
          ". Use the method exact, or train a flow for the case");
}

void check_priors(const FlowScope& scope, Span<const Prior> priors) {
  for (size_t d = 0; d < priors.size(); ++d) {
    const Prior& known = scope.priors[d];
    const bool has_same_ends =
        priors[d].minimum == known.minimum && priors[d].maximum == known.maximum;
    const bool has_same_shape =
        priors[d].kind == known.kind && (known.kind != Prior::Kind::kNormal || priors[d] == known);
    require_in_scope(has_same_ends, "the prior of ", mbhb::kParameterNames[d],
                     " is not its own, which runs from ", known.minimum, " to ", known.maximum);
    require_in_scope(has_same_shape, "the prior of ", mbhb::kParameterNames[d],
                     " has another kind, mean or sigma than its own");
  }
}

void check_segment(const FlowScope& scope, const knell_mbhb_info& info, double reference_time_s) {
  const double tolerance_s = kSegmentTolerance * scope.duration_s;
  require_in_scope(std::abs(info.duration_s - scope.duration_s) <= tolerance_s, "the duration is ",
                   info.duration_s, " s, and its own ", scope.duration_s, " s");
  const double lead_s = reference_time_s - info.start_time_s;
  require_in_scope(std::abs(lead_s - scope.lead_s) <= tolerance_s, "the segment starts ", lead_s,
                   " s before the reference time, and its own ", scope.lead_s, " s");
  const double least_top_hz = FlowScope::kLeastBandShare * scope.maximum_hz;
  require_in_scope(info.minimum_frequency_hz <= scope.minimum_hz + 1 / scope.duration_s &&
                       info.maximum_frequency_hz >= least_top_hz,
                   "the band is ", shortened(info.minimum_frequency_hz), " to ",
                   shortened(info.maximum_frequency_hz), " Hz, and it needs at least ",
                   shortened(scope.minimum_hz), " to ", shortened(least_top_hz), " Hz");
}

OwnedScope scope_of(const knell_observatory* observatory, const knell_tdi_layout* stated,
                    Span<const Prior> priors) {
  const SpaceDetector detector(observatory);
  const knell_tdi_layout layout = complete(sized(stated, "layout"), observatory->reference_time_s);
  const detector::Mission& mission = detector.noise.mission;
  require(!mission.constellation.geocentric, mission.name,
          " turns too fast for a flow, which takes the triangle to be nearly at rest");
  OwnedScope owned = {std::string(mission.name), {}, {}};
  FlowScope& scope = owned.scope;
  copy(priors, scope.priors);
  scope.arm_s = mission.constellation.arm_s;
  scope.duration_s = layout.duration_s;
  scope.lead_s = observatory->reference_time_s - layout.start_time_s;
  scope.minimum_hz =
      given(layout.minimum_frequency_hz) ? layout.minimum_frequency_hz : mbhb::kDefaultMinimumHz;
  scope.maximum_hz =
      given(layout.maximum_frequency_hz) ? layout.maximum_frequency_hz : 1 / (2 * layout.step_s);
  require(scope.has_band(), "the band is ", scope.minimum_hz, " to ", scope.maximum_hz,
          " Hz; a flow needs one that spans a factor of 3 or more");
  require(scope.usable_lead_s(true) >= kLeastUsableLeadS, "the segment starts only ", scope.lead_s,
          " s before the reference time; a flow needs ",
          scope.lead_s + kLeastUsableLeadS - scope.usable_lead_s(true), " s");
  if (const auto parameter = scope.unlearnable_parameter()) {
    refuse("a flow cannot learn this prior of ", mbhb::kParameterNames[*parameter],
           ": no parameter may be fixed, and the angles must keep their default priors");
  }
  const size_t level_count = mbhb::noise_level_count(detector.noise);
  owned.psd_per_hz.resize(level_count * scope.node_count());
  const Rows<double> levels(owned.psd_per_hz.data(), level_count, scope.node_count());
  require(mbhb::tabulate_noise(detector.noise, scope, levels).ok(),
          "the noise table does not cover the band, ", scope.minimum_hz, " to ", scope.maximum_hz,
          " Hz");
  // The trained flow would refuse the very case that it was made for.
  if (const auto misfit = owned.view().noise_misfit(detector.noise)) {
    refuse("the noise is too rough for a flow: its PSD at ", shortened(misfit->frequency_hz),
           " Hz is ", shortened(misfit->psd_ratio), " times that from its neighbours. Smooth it");
  }
  return owned;
}

class SimulatedExamples final : public ExampleSource {
 public:
  SimulatedExamples(OwnedScope scope, const TrainingPlan& plan, Executor& executor)
      : scope_(std::move(scope)),
        block_(Arena::measure([&](Arena& empty) {
          return MbhbExamples(empty, scope_.view(), plan.settings, executor.worker_count());
        })),
        arena_(block_.arena()),
        examples_(arena_, scope_.view(), plan.settings, executor.worker_count()) {
    require(examples_.initialise(executor).ok(), kTooFaint);
  }

  [[nodiscard]] Rows<const double> validation() const override { return examples_.validation(); }
  Rows<const double> for_round(size_t round, Executor& executor) override {
    const auto examples = examples_.for_round(round, executor);
    require(examples.ok(), kTooFaint);
    return *examples;
  }
  /// The sketch is of what the examples are made from, since their fits magnify any rounding.
  [[nodiscard]] Digest digest() const override {
    Digest digest = {hash(validation().flat())};
    const FlowScope& scope = scope_.scope;
    for (const Prior& prior : scope.priors) digest.sketch.add_prior(prior);
    for (const double value :
         {scope.arm_s, scope.duration_s, scope.lead_s, scope.minimum_hz, scope.maximum_hz}) {
      digest.sketch.add_relative(value);
    }
    for (const double psd : scope_.psd_per_hz) digest.sketch.add_relative(psd);
    return digest;
  }
  [[nodiscard]] std::optional<OwnedScope> black_holes() const override { return scope_; }

 private:
  static constexpr std::string_view kTooFaint =
      "hardly a source of this prior is loud enough in this band and noise to train on";

  OwnedScope scope_;
  Block block_;
  Arena arena_;
  MbhbExamples examples_;
};

}  // namespace

FlowForFit::FlowForFit(const knell_flow* stated, const mbhb::Likelihood& likelihood,
                       const knell_mbhb_info& info, Span<const Prior> priors)
    : flow_(stated != nullptr ? stated->flow : built_in_flow()) {
  if (stated != nullptr) name_ = stated->name;
  const std::optional<OwnedScope>& owned = flow_->black_holes;
  if (!owned) refuse("the flow was trained on other pairs, and not on black holes");
  view_ = {flow_->model(), owned->view()};
  const FlowScope& scope = view_.scope;
  const detector::Constellation& constellation = likelihood.observatory().constellation;
  require_in_scope(!constellation.geocentric && constellation.arm_s == scope.arm_s,
                   "its detector is ", owned->mission);
  check_priors(scope, priors);
  check_segment(scope, info, likelihood.observatory().reference_time_s);
  if (const auto misfit = scope.noise_misfit(likelihood)) {
    require_in_scope(false, "the noise's PSD at ", shortened(misfit->frequency_hz), " Hz is ",
                     shortened(misfit->psd_ratio), " times the nearest that it has seen");
  }
}

void FlowForFit::add_to(Digest& digest) const {
  digest.hash = hash<float>(flow_->weights, digest.hash);
  if (name_) digest.sketch.add_exact(hash<float>(flow_->weights));
}

knell_status knell_mbhb_create_trainer(const knell_observatory* observatory,
                                       const knell_tdi_layout* layout, const knell_prior* priors,
                                       int64_t dimension, const knell_training_options* options,
                                       const knell_pool* pool, knell_trainer** trainer,
                                       knell_error* error) {
  return create(trainer, error, [&] {
    const TrainingPlan plan = plan_from_c(options, kDefaultPlan);
    const auto executor = executor_of(pool);
    OwnedScope scope = scope_of(observatory, layout, admitted_priors(priors, dimension));
    return std::make_unique<knell_trainer>(
        plan, std::make_unique<SimulatedExamples>(std::move(scope), plan, *executor), executor);
  });
}
