#include "capi/api/sampler.hpp"

#include "capi/api/first_batch.hpp"
#include "capi/api/pool.hpp"
#include "capi/api/prior.hpp"

using namespace knell;
using namespace knell::capi;
using sampler::Phase;
using sampler::Sampler;
using sampler::Verdict;

namespace {

static_assert(KNELL_PHASE_FINISHED == static_cast<int>(Phase::kFinished) &&
              KNELL_VERDICT_FLOW_FAILED == static_cast<int>(Verdict::kFlowFailed));
static_assert(KNELL_TRACE_COLUMN_COUNT == sampler::Journal::kColumnCount &&
              KNELL_TRACE_MAX_ROWS == sampler::Journal::kMaxRows);

constexpr knell_sampler_options kDefaultOptions = {sizeof(knell_sampler_options),
                                                   sampler::Settings().seed,
                                                   KNELL_METHOD_DEFAULT,
                                                   0,
                                                   0,
                                                   0,
                                                   nullptr};

class HostSampler final : public MonteCarloRun {
 public:
  explicit HostSampler(SamplerSetup made_from)
      : MonteCarloRun(std::move(made_from)),
        block_(Sampler::workspace_size(setup.priors, setup.settings, workers())),
        arena_(block_.arena()),
        core_(value_of(Sampler::create(setup.priors, setup.settings, workers(), arena_))),
        first_batch_(setup.settings.particles) {}

  [[nodiscard]] Sampler& core() const override { return core_; }
  [[nodiscard]] Sampler* for_host() const override { return &core_; }
  [[nodiscard]] FirstBatch& first_batch() const { return first_batch_; }

  void visit_state(StateVisitor visit) const override {
    core_.visit_state(visit);
    first_batch_.visit_state(visit);
  }

  void write_draws(Rows<double> values, Rows<double> extras) const override {
    value_of(core_.draws(values, extras[0]));
    log_prior_densities(setup.priors, values, extras[1], *setup.executor);
  }

 private:
  [[nodiscard]] size_t workers() const { return setup.executor->worker_count(); }

  Block block_;
  Arena arena_;
  mutable Sampler core_;
  mutable FirstBatch first_batch_;
};

/// Of a run that has no model.
FirstBatch& first_batch_of(const knell_sampler& run) {
  return static_cast<const HostSampler&>(run).first_batch();
}

Fingerprint fingerprint_of(const knell_sampler& run) {
  const SamplerSetup& setup = run.setup;
  Fingerprint fingerprint{.data = setup.data};
  for (const Prior& prior : setup.priors) {
    const knell_prior plain = to_c(prior);
    fingerprint.priors.hash = hash_bytes(&plain, sizeof(plain), fingerprint.priors.hash);
    fingerprint.priors.sketch.add_prior(prior);
  }
  const auto& [seed, particles, effective_draws, max_calls, use_flow] = setup.settings;
  fingerprint.settings =
      hash<std::uint64_t>({seed, particles, effective_draws, max_calls, use_flow ? 1U : 0U},
                          static_cast<std::uint64_t>(setup.method));
  if (run.is_extended()) fingerprint.settings = ~fingerprint.settings;
  fingerprint.sizes = {{{"particles", static_cast<double>(particles)},
                        {"effective_draws", static_cast<double>(effective_draws)},
                        {"max_likelihood_calls", static_cast<double>(max_calls)}}};
  return fingerprint;
}

knell_progress progress_of(const knell_sampler& run) {
  const sampler::Progress progress = run.progress();
  return {static_cast<int64_t>(progress.phase), static_cast<int64_t>(progress.likelihood_calls),
          progress.inverse_temperature, progress.effective_draws, progress.fraction_done};
}

bool finished(const knell_sampler& run) { return run.progress().phase == Phase::kFinished; }

void require_state(bool condition, const char* message) {
  if (!condition) throw Failure(KNELL_WRONG_STATE, message);
}

sampler::Summary summary_of(const knell_sampler& run) {
  require_state(finished(run), "the sampler has not finished");
  return run.summary();
}

size_t extra_column_count(const knell_sampler& run) { return 2 + run.derived_count(); }

void require_convergence(const knell_sampler& run) {
  const sampler::Summary summary = summary_of(run);
  const sampler::Settings& settings = run.setup.settings;
  if (summary.verdict == Verdict::kConverged || summary.verdict == Verdict::kApproximate) return;
  if (summary.verdict == Verdict::kFlowFailed) {
    throw Failure(KNELL_NOT_CONVERGED,
                  "the flow has no answer: no signal stands out, or the loudest is unlike any "
                  "from its prior. Use the method exact");
  }
  const std::string cause =
      summary.verdict == Verdict::kCallLimit
          ? concat("it had ", std::llround(summary.effective_draws), " of ",
                   settings.effective_draws, " effective draws when its calls ran out. ",
                   "Raise max_likelihood_calls from ", settings.max_likelihood_calls)
          : concat("its two estimates of the evidence disagree, so the draws may lack a mode. ",
                   "Raise particles from ", settings.particles);
  throw Failure(KNELL_NOT_CONVERGED, "the fit did not converge: " + cause);
}

Rows<const double> ask(const knell_sampler& run) {
  require_state(!run.has_model(), "this sampler has its own likelihood; use knell_sampler_step");
  require_state(!finished(run), "the sampler has finished");
  return run.for_host()->ask();
}

void tell(knell_sampler& run, Span<const double> log_likelihoods) {
  const Rows<const double> points = ask(run);
  require(log_likelihoods.size() == points.count(), "count is ", log_likelihoods.size(), ", but ",
          points.count(), " points were asked for");
  for (size_t i = 0; i < points.count(); ++i) {
    if (log_likelihoods[i] < math::kInfinity) continue;
    throw Failure(KNELL_INVALID_LIKELIHOOD,
                  concat("the log-likelihood is ", std::isnan(log_likelihoods[i]) ? "NaN" : "+inf",
                         " at point ", i, " of the batch: (", join(points[i]), ")"));
  }
  first_batch_of(run).record(points, log_likelihoods);
  value_of(run.for_host()->tell(log_likelihoods, *run.setup.executor));
}

void write_rows(Rows<const double> table, double* data, int64_t capacity, std::string_view name,
                int64_t* count) {
  const Span<double> room = array(data, capacity, name);
  require(room.size() >= table.flat().size(), "the capacity of ", name, " is ", capacity,
          "; expected at least ", table.flat().size());
  deref(count, "count") = static_cast<int64_t>(table.count());
  copy(table.flat(), room);
}

void go_on_unless(int32_t cancelled) {
  if (cancelled != 0) throw Failure(KNELL_CANCELLED, "cancelled");
}

void step_with(knell_sampler& run, knell_likelihood_function likelihood, void* context) {
  const Rows<const double> points = ask(run);
  // A value that the callback leaves unwritten is then reported.
  Vector<double> values(points.count(), kNotGiven);
  if (!values.empty()) {
    go_on_unless(likelihood(points.data(), length_of(values), length_of(run.setup.priors),
                            values.data(), context));
  }
  tell(run, values);
}

}  // namespace

knell_sampler_options knell::capi::options_or_defaults(const knell_sampler_options* options) {
  return options != nullptr ? sized(options, "options") : kDefaultOptions;
}

sampler::Settings knell::capi::settings_from_c(const knell_sampler_options* options,
                                               sampler::Settings defaults) {
  const knell_sampler_options stated = options_or_defaults(options);
  const auto count = [](int64_t value, size_t fallback, int64_t low, int64_t high,
                        std::string_view name) {
    if (value == 0) return fallback;
    require_within(value, low, high, name);
    return static_cast<size_t>(value);
  };
  require_within(stated.method, KNELL_METHOD_DEFAULT, KNELL_METHOD_FLOW_ONLY, "method");
  require(stated.method != KNELL_METHOD_FLOW_ONLY, "the method flow-only is for black holes alone");
  require(stated.flow == nullptr, "a trained flow is for black holes alone");
  defaults.seed = stated.seed;
  defaults.use_flow = defaults.use_flow || stated.method == KNELL_METHOD_FLOW;
  defaults.particles = count(stated.particles, defaults.particles, sampler::kMinParticles,
                             sampler::kMaxParticles, "particles");
  defaults.effective_draws = count(stated.effective_draws, defaults.effective_draws, 1,
                                   sampler::kMaxEffectiveDraws, "effective_draws");
  defaults.max_likelihood_calls = count(stated.max_likelihood_calls, defaults.max_likelihood_calls,
                                        1, INT64_MAX, "max_likelihood_calls");
  return defaults;
}

knell_status knell_sampler_options_init(knell_sampler_options* options, int64_t size,
                                        knell_error* error) {
  return initialise(options, size, kDefaultOptions, error);
}

knell_status knell_sampler_create(const knell_prior* priors, int64_t dimension,
                                  const knell_sampler_options* options, const void* data,
                                  int64_t data_length, const knell_pool* pool,
                                  knell_sampler** sampler, knell_error* error) {
  return create(sampler, error, [&] {
    const auto bytes = array(static_cast<const std::byte*>(data), data_length, "data");
    return std::make_unique<HostSampler>(SamplerSetup{priors_from_c(priors, dimension),
                                                      settings_from_c(options, {}),
                                                      {hash(bytes)},
                                                      executor_of(pool)});
  });
}

void knell_sampler_free(knell_sampler* sampler) { delete sampler; }

knell_status knell_sampler_get_options(const knell_sampler* sampler, knell_sampler_options* options,
                                       knell_error* error) {
  return guard(error, [&] {
    const auto& settings = deref(sampler, "sampler").setup.settings;
    sized(options, "options") = {
        sizeof(knell_sampler_options),
        settings.seed,
        settings.use_flow ? int64_t{KNELL_METHOD_FLOW} : sampler->setup.method,
        static_cast<int64_t>(settings.particles),
        static_cast<int64_t>(settings.effective_draws),
        static_cast<int64_t>(settings.max_likelihood_calls),
        nullptr};
  });
}

knell_status knell_sampler_ask(const knell_sampler* sampler, double* points, int64_t capacity,
                               int64_t* count, knell_error* error) {
  return guard(error, [&] {
    write_rows(ask(deref(sampler, "sampler")), points, capacity, "points", count);
  });
}

knell_status knell_sampler_tell(knell_sampler* sampler, const double* log_likelihood, int64_t count,
                                knell_error* error) {
  return guard(error, [&] {
    tell(deref(sampler, "sampler"), array(log_likelihood, count, "log_likelihood"));
  });
}

knell_status knell_sampler_step(knell_sampler* sampler, knell_error* error) {
  return guard(error, [&] {
    knell_sampler& run = deref(sampler, "sampler");
    require_state(run.has_model(), "this sampler has no likelihood; use ask and tell");
    require_state(!finished(run), "the sampler has finished");
    run.step();
  });
}

knell_status knell_sampler_run(knell_sampler* sampler, knell_likelihood_function likelihood,
                               knell_progress_function on_progress, void* context,
                               knell_error* error) {
  return guard(error, [&] {
    knell_sampler& run = deref(sampler, "sampler");
    require(run.has_model() == (likelihood == nullptr),
            "likelihood must be null for a built-in model's sampler, and for no other");
    while (!finished(run)) {
      run.has_model() ? run.step() : step_with(run, likelihood, context);
      const knell_progress progress = progress_of(run);
      if (on_progress != nullptr) go_on_unless(on_progress(&progress, context));
    }
    require_convergence(run);
  });
}

knell_status knell_sampler_get_progress(const knell_sampler* sampler, knell_progress* progress,
                                        knell_error* error) {
  return guard(error,
               [&] { deref(progress, "progress") = progress_of(deref(sampler, "sampler")); });
}

knell_status knell_sampler_get_trace(const knell_sampler* sampler, double* steps, int64_t capacity,
                                     int64_t* count, knell_error* error) {
  return guard(error, [&] {
    write_rows(deref(sampler, "sampler").journal(), steps, capacity, "steps", count);
  });
}

knell_status knell_sampler_get_summary(const knell_sampler* sampler, knell_summary* summary,
                                       knell_error* error) {
  return guard(error, [&] {
    const knell_sampler& run = deref(sampler, "sampler");
    const auto found = summary_of(run);
    deref(summary, "summary") = {
        .verdict = static_cast<int64_t>(found.verdict),
        .draw_count = static_cast<int64_t>(found.draw_count),
        .column_count = static_cast<int64_t>(run.setup.priors.size() + extra_column_count(run)),
        .generations = static_cast<int64_t>(found.generations),
        .likelihood_calls = static_cast<int64_t>(found.likelihood_calls),
        .log_evidence = found.log_evidence,
        .log_evidence_error = found.log_evidence_error,
        .annealing_log_evidence = found.annealing_log_evidence,
        .effective_draws = found.effective_draws,
        .jump_acceptance = found.jump_acceptance};
  });
}

knell_status knell_sampler_get_draws(const knell_sampler* sampler, double* draws, int64_t length,
                                     knell_error* error) {
  return guard(error, [&] {
    const knell_sampler& run = deref(sampler, "sampler");
    const size_t count = summary_of(run).draw_count;
    const size_t dimension = run.setup.priors.size();
    const size_t extra_count = extra_column_count(run);
    const Rows<double> table = rows(draws, length, count, dimension + extra_count, "draws");

    Vector<double> storage(table.flat().size());
    const Rows<double> values(storage.data(), count, dimension);
    const Rows<double> extras(values.flat().end(), extra_count, count);
    run.write_draws(values, extras);
    for (size_t i = 0; i < count; ++i) {
      copy(values[i], table[i]);
      for (size_t k = 0; k < extra_count; ++k) table[i][dimension + k] = extras[k][i];
    }
    require_convergence(run);
  });
}

knell_status knell_sampler_save(const knell_sampler* sampler, void* buffer, int64_t capacity,
                                int64_t* length, knell_error* error) {
  return guard(error, [&] {
    const knell_sampler& run = deref(sampler, "sampler");
    const auto state = [&](StateVisitor visitor) { run.visit_state(visitor); };
    if (const auto room = room_for(checkpoint_size(state), buffer, capacity, length)) {
      save_checkpoint(state, fingerprint_of(run), *room);
    }
  });
}

knell_status knell_sampler_load(knell_sampler* sampler, const void* buffer, int64_t length,
                                knell_error* error) {
  return guard(error, [&] {
    const knell_sampler& run = deref(sampler, "sampler");
    const auto told = run.has_model() ? std::nullopt : std::optional(first_batch_of(run));
    const auto check = [&] {
      require_sound_state(run.has_sound_state());
      require(!told || !told->contradicts(first_batch_of(run)),
              "the checkpoint was made with another likelihood: the first points' values differ");
    };
    load_checkpoint([&](StateVisitor visitor) { run.visit_state(visitor); }, fingerprint_of(run),
                    array(static_cast<const std::byte*>(buffer), length, "buffer"), check);
  });
}
