#include <array>
#include <cmath>
#include <thread>

#include "tests/capi/support.hpp"
#include "tests/support/allocation_counter.hpp"

namespace knell::testing {
namespace {

constexpr int64_t kMerger = 1187008882;
constexpr knell_prior kBox = {KNELL_PRIOR_UNIFORM, -5, 5, 0, 0};

/// Nothing here allocates unless a call fails.
void ok(knell_status status) { ASSERT_EQ(status, KNELL_OK); }

knell_sampler_options quick_options() {
  knell_sampler_options options;
  ok(knell_sampler_options_init(&options, sizeof(options), nullptr));
  options.particles = 128;
  options.effective_draws = 300;
  return options;
}

/// Runs it by way of a checkpoint, and frees it. `room` gets the draws.
void finish(knell_sampler* sampler, knell_likelihood_function likelihood,
            std::vector<double>& room) {
  int64_t length = 0;
  ok(knell_sampler_save(sampler, room.data(), static_cast<int64_t>(sizeof(double) * room.size()),
                        &length, nullptr));
  ok(knell_sampler_load(sampler, room.data(), length, nullptr));
  ok(knell_sampler_run(sampler, likelihood, nullptr, nullptr, nullptr));
  knell_summary summary;
  ok(knell_sampler_get_summary(sampler, &summary, nullptr));
  room.resize(summary.draw_count * summary.column_count);
  ok(knell_sampler_get_draws(sampler, room.data(), static_cast<int64_t>(room.size()), nullptr));
  knell_sampler_free(sampler);
}

void fit_own_likelihood(std::vector<double>& room) {
  const auto gaussian = [](const double* points, int64_t count, int64_t /*dimension*/,
                           double* values, void* /*context*/) -> int32_t {
    for (int64_t i = 0; i < count; ++i) values[i] = -points[i] * points[i];
    return 0;
  };
  const knell_sampler_options options = quick_options();
  knell_sampler* sampler = nullptr;
  ok(knell_sampler_create(&kBox, 1, &options, nullptr, 0, nullptr, &sampler, nullptr));
  finish(sampler, gaussian, room);
}

knell_postmerger* likelihood_of_a_line() {
  knell_network_options options;
  ok(knell_network_options_init(&options, sizeof(options), nullptr));
  options.geocent_time_s = kMerger;
  options.ra_rad = options.dec_rad = 1;
  knell_network* network = nullptr;
  knell_band band;
  ok(knell_network_create(&options, &network, nullptr));
  ok(knell_network_add_detector(network, "H1", nullptr, nullptr, 0, nullptr));
  ok(knell_network_get_band(network, &band, nullptr));
  std::array<double, 2048> spectrum = {};
  spectrum[550] = 1e-23;
  ok(knell_network_set_spectrum(network, 0, kMerger, -0.0625, spectrum.data(), 2 * band.bin_count,
                                nullptr));
  ok(knell_network_set_gate(network, KNELL_GATE_ON, 0, nullptr));
  knell_postmerger* likelihood = nullptr;
  ok(knell_postmerger_create(network, &likelihood, nullptr));
  knell_network_free(network);
  return likelihood;
}

void fit_postmerger(std::vector<double>& room) {
  knell_binary binary;
  ok(knell_binary_init(&binary, sizeof(binary), nullptr));
  binary.chirp_mass_msun = 1.175;
  binary.lambda_tilde = 800;
  const int64_t peak = KNELL_OSCILLATOR_PEAK;
  std::array<knell_prior, 5> priors = {};
  ok(knell_postmerger_get_priors(&binary, 0, NAN, &peak, 1, priors.data(), 5, nullptr));
  knell_postmerger* const likelihood = likelihood_of_a_line();
  const std::array<double, 5> point = {-21, -2, 2700, 0, 1};
  ok(knell_postmerger_evaluate(likelihood, point.data(), 5, room.data(), 1, nullptr, nullptr));
  const knell_sampler_options options = quick_options();
  knell_sampler* sampler = nullptr;
  ok(knell_postmerger_create_sampler(likelihood, priors.data(), 5, &options, nullptr, &sampler,
                                     nullptr));
  knell_postmerger_free(likelihood);
  finish(sampler, nullptr, room);
}

TEST(Workspace, ItsPeakHoldsAFitWithNoHeapAndTheSameBytes) {
  for (const auto fit : {fit_own_likelihood, fit_postmerger}) {
    const auto draws_of = [&](bool uses_heap) {
      std::vector<double> room(size_t{1} << 22);
      EXPECT_EQ(allocations_in([&] { fit(room); }) > 0, uses_heap);
      return room;
    };
    const std::vector<double> expected = draws_of(/*uses_heap=*/true);
    // Stale bytes, at an odd address.
    std::vector<char> buffer(size_t{1} << 26, 'x');
    auto capacity = static_cast<int64_t>(buffer.size() - 1);
    for (int pass = 0; pass < 2; ++pass) {
      call(knell_workspace_begin, &buffer[1], capacity);
      EXPECT_TRUE(draws_of(/*uses_heap=*/false) == expected);
      capacity = get<int64_t>(knell_workspace_end);
    }
    EXPECT_LT(capacity, buffer.size() / 2);
  }
}

TEST(Workspace, OneTooSmallSaysSoAndIsLeftEmpty) {
  std::array<char, 4096> buffer = {};
  EXPECT_TRUE(fails(attempt(knell_workspace_begin, buffer.data(), 8), "has 8 bytes"));
  EXPECT_TRUE(fails(attempt(knell_workspace_begin, nullptr, 8), "buffer is null"));
  call(knell_workspace_begin, buffer.data(), buffer.size());
  knell_sampler* sampler = nullptr;
  EXPECT_TRUE(fails(attempt(knell_sampler_create, &kBox, 1, nullptr, nullptr, 0, nullptr, &sampler),
                    "has 4096 bytes; this call needs at least", KNELL_OUT_OF_MEMORY));
  call(knell_workspace_end, nullptr);
}

TEST(Workspace, BelongsToItsThreadAndOutlivesItsHandles) {
  const auto create = [] {
    return make(knell_sampler_free, knell_sampler_create, &kBox, 1, nullptr, nullptr, 0, nullptr);
  };
  Sampler on_heap = create();
  std::vector<char> buffer(size_t{1} << 26);
  call(knell_workspace_begin, buffer.data(), buffer.size());
  EXPECT_TRUE(fails(attempt(knell_workspace_begin, buffer.data(), buffer.size()), "already",
                    KNELL_WRONG_STATE));
  Sampler inside = create();
  on_heap.reset();
  EXPECT_TRUE(fails(attempt(knell_workspace_end, nullptr), "not been freed", KNELL_WRONG_STATE));
  std::thread([&] {
    EXPECT_TRUE(fails(attempt(knell_workspace_end, nullptr), "no workspace", KNELL_WRONG_STATE));
    on_heap = create();
    inside.reset();
  }).join();
  call(knell_workspace_end, nullptr);
}

}  // namespace
}  // namespace knell::testing
