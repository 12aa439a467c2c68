// The black-hole fits: exact, from a flow, and by the flow alone.

#include "lib/inference/mbhb_fit.hpp"

#include "capi/api/mbhb.hpp"
#include "capi/api/mbhb_flow.hpp"
#include "capi/api/mbhb_source.hpp"
#include "capi/api/pool.hpp"
#include "lib/inference/mbhb_flow_draws.hpp"

using namespace knell;
using namespace knell::capi;
using inference::MbhbFit;
using inference::MbhbFlowDraws;

namespace {

constexpr std::array<mbhb::Parameter, 4> kDetectorColumns = {
    mbhb::kCoalescenceTime, mbhb::kLatitude, mbhb::kLongitude, mbhb::kPolarisation};
constexpr size_t kDerivedCount = kDetectorColumns.size() + 1;

/// Fills the derived rows of `extras`, whose log-likelihoods are written.
void derive(const MbhbModel& model, Rows<const double> values, Rows<double> extras) {
  if (values.count() == 0) return;
  const Span<const double> log_likelihood = extras[0];
  const size_t best = std::ranges::max_element(log_likelihood) - log_likelihood.begin();
  const DetectorView view(model.likelihood.observatory(), values, best);
  const Rows<double> derived = extras.slice(2, kDerivedCount);
  for (size_t k = 0; k < kDetectorColumns.size(); ++k) {
    for (size_t i = 0; i < values.count(); ++i) derived[k][i] = view.points[i][kDetectorColumns[k]];
  }
  copy(view.modes, derived[kDetectorColumns.size()]);
}

class ExactRun final : public ModelSampler<MbhbModel, MbhbFit> {
 public:
  ExactRun(SamplerSetup made_from, std::shared_ptr<const MbhbModel> model,
           std::optional<FlowForFit> flow)
      : ModelSampler(std::move(made_from), std::move(model), flow ? &flow->view() : nullptr),
        flow_(std::move(flow)) {}

  [[nodiscard]] size_t derived_count() const override { return kDerivedCount; }

  void write_draws(Rows<double> values, Rows<double> extras) const override {
    value_of(fit().draws(values, extras[0], extras[1], *setup.executor));
    derive(model(), values, extras);
  }

  [[nodiscard]] knell_mbhb_diagnostics diagnostics() const {
    const MbhbFit::Diagnostics found = fit().diagnostics();
    return {found.search_snr, static_cast<int64_t>(found.node_count), found.fast_likelihood_error,
            found.started_from_flow ? 1 : 0};
  }

  [[nodiscard]] const FlowForFit* flow() const { return flow_ ? &*flow_ : nullptr; }

 private:
  std::optional<FlowForFit> flow_;  ///< Keeps its arrays alive.
};

class FlowOnlyRun final : public knell_sampler {
 public:
  FlowOnlyRun(SamplerSetup made_from, std::shared_ptr<const MbhbModel> model, FlowForFit flow)
      : knell_sampler(std::move(made_from)),
        model_(std::move(model)),
        flow_(std::move(flow)),
        block_(Arena::measure([&](Arena& empty) { return carve(empty); })),
        arena_(block_.arena()),
        draws_(carve(arena_)) {}

  [[nodiscard]] sampler::Progress progress() const override { return draws_.progress(); }
  [[nodiscard]] sampler::Summary summary() const override { return draws_.summary(); }
  void visit_state(StateVisitor visit) const override { draws_.visit_state(visit); }
  [[nodiscard]] bool has_sound_state() const override { return draws_.has_sound_state(); }
  void step() override { draws_.step(*setup.executor); }
  [[nodiscard]] size_t derived_count() const override { return kDerivedCount; }

  void write_draws(Rows<double> values, Rows<double> extras) const override {
    copy(draws_.points().flat(), values.flat());
    copy(draws_.log_likelihoods(), extras[0]);
    log_prior_densities(setup.priors, values, extras[1], *setup.executor);
    derive(*model_, values, extras);
  }

  [[nodiscard]] knell_mbhb_diagnostics diagnostics() const {
    const mbhb::FastLikelihood& fast = draws_.likelihood();
    return {draws_.search_snr(), static_cast<int64_t>(fast.node_count()), fast.error(), 1};
  }

  [[nodiscard]] const FlowForFit* flow() const { return &flow_; }

 private:
  MbhbFlowDraws carve(Arena& arena) const {
    return {arena, model_->likelihood, flow_.view(), setup.settings,
            setup.executor->worker_count()};
  }

  std::shared_ptr<const MbhbModel> model_;
  FlowForFit flow_;
  Block block_;
  Arena arena_;
  mutable MbhbFlowDraws draws_;
};

std::unique_ptr<knell_sampler> make_run(const std::shared_ptr<const MbhbModel>& model,
                                        Vector<Prior> priors, knell_sampler_options options,
                                        const knell_pool* pool) {
  const int64_t method = std::exchange(options.method, KNELL_METHOD_DEFAULT);
  const knell_flow* stated_flow = std::exchange(options.flow, nullptr);
  require_within(method, KNELL_METHOD_DEFAULT, KNELL_METHOD_FLOW_ONLY, "method");
  sampler::Settings defaults = MbhbFit::default_settings();
  if (method == KNELL_METHOD_FLOW_ONLY) defaults.effective_draws = MbhbFlowDraws::kDefaultDraws;
  SamplerSetup setup = {std::move(priors), settings_from_c(&options, defaults), model->digest,
                        executor_of(pool), method};
  if (method == KNELL_METHOD_DEFAULT) {
    return std::make_unique<ExactRun>(std::move(setup), model, std::nullopt);
  }
  const FlowForFit flow(stated_flow, model->likelihood, model->info, setup.priors);
  flow.add_to(setup.data);
  if (method == KNELL_METHOD_FLOW) return std::make_unique<ExactRun>(std::move(setup), model, flow);
  return std::make_unique<FlowOnlyRun>(std::move(setup), model, flow);
}

/// Calls `use` with the run as what it is.
template <class Use>
void with_run(const knell_sampler* sampler, Use use) {
  const knell_sampler* run = &deref(sampler, "sampler");
  if (const auto* exact = dynamic_cast<const ExactRun*>(run)) return use(*exact);
  if (const auto* approximate = dynamic_cast<const FlowOnlyRun*>(run)) return use(*approximate);
  refuse("the sampler was not made by knell_mbhb_create_sampler");
}

}  // namespace

knell_status knell_mbhb_create_sampler(const knell_mbhb* likelihood, const knell_prior* priors,
                                       int64_t dimension, const knell_sampler_options* options,
                                       const knell_pool* pool, knell_sampler** sampler,
                                       knell_error* error) {
  return create(sampler, error, [&] {
    return make_run(deref(likelihood, "likelihood").model, admitted_priors(priors, dimension),
                    options_or_defaults(options), pool);
  });
}

knell_status knell_mbhb_get_diagnostics(const knell_sampler* sampler,
                                        knell_mbhb_diagnostics* diagnostics, knell_error* error) {
  return guard(error, [&] {
    with_run(sampler,
             [&](const auto& run) { deref(diagnostics, "diagnostics") = run.diagnostics(); });
  });
}

knell_status knell_mbhb_get_weights(const knell_sampler* sampler, const char** name, uint64_t* hash,
                                    knell_error* error) {
  return guard(error, [&] {
    with_run(sampler, [&](const auto& run) {
      const FlowForFit* flow = run.flow();
      deref(name, "name") = flow != nullptr ? flow->name() : "";
      deref(hash, "hash") = flow != nullptr ? flow->file_hash() : 0;
    });
  });
}
