#pragma once

// Small problems of each kind, made through knell.h from a few numbers. The self-test fixes those
// numbers, and the fuzzer of determinism draws them.

#include <array>
#include <vector>

#include "capi/selftest/hasher.hpp"

namespace knell::selftest {

using capi::Owned;
using Numbers = std::vector<double>;
using Priors = std::vector<knell_prior>;

/// A remnant's signal at the middle of its priors, in the noise of up to three detectors.
struct Remnant {
  struct Recipe {
    std::uint64_t seed = 1;
    std::int64_t detector_count = 2;
    std::int64_t sample_count = 256;
    std::int64_t window = KNELL_WINDOW_TUKEY;
    std::int64_t gate = KNELL_GATE_AUTO;
    std::int64_t oscillator_count = 2;
    std::int64_t preset = KNELL_PRESET_DEFAULT;
    double lambda_tilde = 800;
    double snr = 15;
    bool fits_merger_time = false;
    std::int64_t inspiral_draw_count = 0;  ///< With none, the binary is known exactly.
  };

  explicit Remnant(const Recipe& recipe);

  [[nodiscard]] Owned<knell_sampler> create_sampler(const knell_sampler_options& options,
                                                    const knell_pool* pool) const;

  /// Adds all that a finished fit gives, the oscillators' evidence and the waveform's bands too.
  void add_fit(const knell_sampler* sampler, const knell_pool* pool, Hasher& hasher) const;

  Priors priors;
  Numbers source;
  Numbers waveform;
  Numbers strain;  ///< A row for each detector.
  Owned<knell_network> network;
  Owned<knell_postmerger> likelihood;
  Owned<knell_inspiral> inspiral;
};

/// A black-hole merger in the noise of a space detector, with the paper's priors.
struct Merger {
  using Point = std::array<double, KNELL_MBHB_DIMENSION>;

  struct Recipe {
    std::uint64_t seed = 1;
    const char* mission = "taiji";
    std::int64_t tdi_generation = 2;
    std::int64_t domain = KNELL_DOMAIN_FREQUENCY;
    double duration_s = 86400;
    double step_s = 15;
    Point source = {8e5, 0.7, 0.3, -0.2, 50, 1, 9e4, 0.8, 0.5, 2, 1};
  };

  explicit Merger(const Recipe& recipe);

  [[nodiscard]] Owned<knell_sampler> create_sampler(const knell_sampler_options& options,
                                                    const knell_pool* pool) const;
  [[nodiscard]] Owned<knell_trainer> create_trainer(const knell_training_options& options,
                                                    const knell_pool* pool) const;

  /// Adds all that a finished fit gives, the sky's modes and area too.
  void add_fit(const knell_sampler* sampler, Hasher& hasher) const;

  /// An empty one that covers the segment.
  [[nodiscard]] Owned<knell_foreground> create_foreground() const;

  /// Finishes a foreground, and adds its signal in the segment.
  void add_signal(knell_foreground* foreground, const knell_pool* pool, Hasher& hasher) const;

  knell_observatory observatory;
  knell_tdi_layout layout;
  Priors priors;
  Numbers data;
  Owned<knell_mbhb> likelihood;
};

/// A host's own likelihood: a curved ridge of some width, in any dimension.
struct Ridge {
  /// A knell_likelihood_function, whose context is the Ridge.
  static std::int32_t evaluate(const double* points, std::int64_t count, std::int64_t dimension,
                               double* log_likelihood, void* context);

  std::int64_t dimension = 3;
  double width = 0.2;
  double wall = 2;  ///< The likelihood is zero where the first parameter is above this.
};

/// Parameters, and data that are their noisy squares and products, for a flow to learn from.
struct Pairs {
  struct Recipe {
    std::uint64_t seed = 1;
    std::int64_t count = 200;
    std::int64_t parameter_count = 2;
    std::int64_t data_count = 3;
  };

  explicit Pairs(const Recipe& made_from);

  [[nodiscard]] Owned<knell_trainer> create_trainer(const knell_training_options& options,
                                                    const knell_pool* pool) const;

  /// Adds a flow's draws for the first pair's data, and their densities.
  void add_draws(const knell_flow* flow, std::int64_t count, const knell_pool* pool,
                 Hasher& hasher) const;

  Recipe recipe;
  Numbers parameters;
  Numbers data;
};

/// Rows that lie about `centre`, within `share` of each prior's width.
Numbers points_near(Span<const double> centre, const Priors& priors, double share, size_t count);

/// Adds the summary, trace and draws of a finished run, converged or not. Returns the draws'
/// first `dimension` columns.
Numbers add_results(const knell_sampler* sampler, size_t dimension, Hasher& hasher);

/// Adds a trainer's progress and the file of its flow, which it returns.
Owned<knell_flow> add_results(const knell_trainer* trainer, Hasher& hasher);

/// The bytes from one of knell.h's `_save` functions.
template <class Save, class Handle>
std::vector<std::byte> saved(Save save, const Handle* handle) {
  std::vector<std::byte> bytes(capi::get<std::int64_t>(save, handle, nullptr, 0));
  capi::get<std::int64_t>(save, handle, bytes.data(), capi::length_of(bytes));
  return bytes;
}

/// As capi::call, but a fit may end without having converged.
template <class Function, class... Arguments>
void call_unconverged(Function function, Arguments... arguments) {
  knell_error error;
  const knell_status status = function(arguments..., &error);
  if (status != KNELL_OK && status != KNELL_NOT_CONVERGED)
    throw capi::Failure(status, error.message);
}

}  // namespace knell::selftest
