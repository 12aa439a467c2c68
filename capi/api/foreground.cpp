// The Galactic foreground: binaries are taken in batches, and then segments are cut from their sum.

#include <vector>

#include "capi/api/pool.hpp"
#include "capi/api/tdi_data.hpp"
#include "capi/galactic_binary.hpp"
#include "capi/kiss_fourier.hpp"
#include "lib/data/constants.hpp"
#include "lib/galaxy/population.hpp"
#include "lib/galaxy/series.hpp"

using namespace knell;
using namespace knell::capi;
using galaxy::Binary;
using galaxy::Summation;

namespace {

static_assert(KNELL_GALAXY_DIMENSION == galaxy::kColumnCount);

using data::kDayS;

constexpr double kLongestMissionYears = 10;
constexpr size_t kDrawingChunk = 4096;

constexpr knell_foreground_options kDefaultOptions = {.size = sizeof(knell_foreground_options),
                                                      .start_time_s = -2 * kDayS,
                                                      .duration_s = 370 * kDayS,
                                                      .mission_years = 1,
                                                      .snr_threshold = 7};

/// The observatory's own noise, and the confusion fit for the mission if there is one.
galaxy::SnrMeter meter_of(const SpaceDetector& detector, double mission_years) {
  detector::TdiNoise noise = detector.noise;
  const auto fitted = detector::confusion_years(noise.mission);
  const auto [least, most] = fitted.value_or(Range{0.1, kLongestMissionYears});
  require(mission_years >= least && mission_years <= most, "mission_years is ", mission_years,
          "; expected ", least, " to ", most, " for ", noise.mission.name);
  noise.confusion_years = fitted ? mission_years : 0;
  return {noise, detector.observatory.constellation, mission_years};
}

Span<const Binary> checked_binaries(const double* values, int64_t length) {
  const size_t count = array(values, length, "binaries").size() / galaxy::kColumnCount;
  require(length % KNELL_GALAXY_DIMENSION == 0, "the length of binaries is ", length,
          "; expected rows of ", KNELL_GALAXY_DIMENSION);
  const Span<const Binary> binaries(reinterpret_cast<const Binary*>(values), count);
  for (size_t i = 0; i < count; ++i) {
    if (const auto fault = fault_of_binary(binaries[i])) {
      refuse("in row ", i + 1, " of the binaries, ", *fault);
    }
  }
  return binaries;
}

void draw_in_parallel(uint64_t seed, uint64_t first, Span<Binary> binaries, Executor& executor) {
  for_each_chunk(executor, binaries.size(), kDrawingChunk, [&](size_t done, size_t count, size_t) {
    galaxy::draw_binaries(seed, first + done, binaries.subspan(done, count));
  });
}

/// Binaries wait here until there is a whole batch, so the sum does not depend on how they came.
class Builder {
 public:
  Builder(const galaxy::Instrument& instrument, const galaxy::Period& period,
          const galaxy::SnrMeter& meter, double snr_threshold)
      : meter_(meter),
        snr_threshold_(snr_threshold),
        block_(Arena::measure([&](Arena& arena) { return Summation(arena, instrument, period); })),
        arena_(block_.arena()),
        summation_(arena_, instrument, period) {
    waiting_.reserve(Summation::kMaxBatchSize);
  }

  /// Takes `count` binaries, which `write(done, room)` supplies a part at a time.
  void add(size_t count, Executor& executor, absl::FunctionRef<void(size_t, Span<Binary>)> write) {
    for (size_t done = 0; done < count;) {
      const size_t part = std::min(count - done, Summation::kMaxBatchSize - waiting_.size());
      waiting_.resize(waiting_.size() + part);
      write(done, absl::MakeSpan(waiting_).last(part));
      done += part;
      if (waiting_.size() == Summation::kMaxBatchSize) sum_waiting(executor);
    }
  }

  /// Returns the bins of the whole sum.
  std::vector<galaxy::Coefficients> finish(Executor& executor, knell_foreground_info& info) {
    sum_waiting(executor);
    info = info_;
    return std::move(bins_);
  }

 private:
  void sum_waiting(Executor& executor) {
    const Summation::Plan plan = summation_.plan(waiting_, meter_, snr_threshold_, executor);
    if (plan.misfit) {
      const Binary& binary = waiting_[*plan.misfit];
      refuse("binary ", info_.binary_count + *plan.misfit + 1, ", with Frequency ",
             binary[galaxy::kFrequency], " Hz and FrequencyDerivative ",
             binary[galaxy::kFrequencyDerivative],
             " Hz/s, is too high or drifts too far for a foreground of this duration; check the "
             "units, or shorten the duration");
    }
    if (plan.bin_count > bins_.size()) bins_.resize(plan.bin_count);
    summation_.add(waiting_, executor, fourier_, absl::MakeSpan(bins_));
    info_.binary_count += length_of(waiting_);
    info_.resolved_count += static_cast<int64_t>(plan.resolved_count);
    waiting_.clear();
  }

  galaxy::SnrMeter meter_;
  double snr_threshold_;
  Block block_;
  Arena arena_;
  Summation summation_;
  KissFourier fourier_;
  std::vector<Binary> waiting_;
  std::vector<galaxy::Coefficients> bins_;
  knell_foreground_info info_{};
};

}  // namespace

struct knell_foreground {
  knell_foreground_options options;
  mbhb::Observatory observatory;
  galaxy::Period period;
  std::unique_ptr<Builder> builder;  ///< Until it is finished, or a sum fails.
  Block block = {};
  std::optional<galaxy::Series> series = {};
  knell_foreground_info info = {};
};

namespace {

std::unique_ptr<Builder> take_builder(knell_foreground* foreground) {
  if (deref(foreground, "foreground").builder) return std::move(foreground->builder);
  throw Failure(KNELL_WRONG_STATE, foreground->series ? "the foreground is finished already"
                                                      : "the foreground has failed; make another");
}

/// A failure leaves the foreground without its builder, since part of the binaries may be in it.
void add_binaries(knell_foreground* foreground, size_t count, Executor& executor,
                  absl::FunctionRef<void(size_t, Span<Binary>)> write) {
  std::unique_ptr<Builder> builder = take_builder(foreground);
  builder->add(count, executor, write);
  foreground->builder = std::move(builder);
}

const galaxy::Series& finished_series(const knell_foreground* foreground) {
  const auto& series = deref(foreground, "foreground").series;
  if (!series) throw Failure(KNELL_WRONG_STATE, "the foreground has not been finished");
  return *series;
}

void require_same_instrument(const mbhb::Observatory& made_for, const mbhb::Observatory& stated) {
  const auto instrument = [](const mbhb::Observatory& observatory) {
    const detector::Constellation& c = observatory.constellation;
    return std::tuple(c.arm_s, c.orbit_phase_rad, c.rotation_phase_rad, observatory.tdi_generation);
  };
  require(instrument(made_for) == instrument(stated),
          "the foreground was made for another mission, orbit or TDI generation");
}

void require_covered(const knell_foreground_options& options, double start_s, double duration_s) {
  constexpr double kRoundingS = 1e-3;
  const double end_s = options.start_time_s + options.duration_s;
  require(
      start_s >= options.start_time_s - kRoundingS && start_s + duration_s <= end_s + kRoundingS,
      "the data run from ", start_s, " to ", start_s + duration_s,
      " s, but the foreground only from ", options.start_time_s, " to ", end_s, " s");
}

void inject_series(const knell_foreground* foreground, const knell_tdi_layout& layout,
                   Rows<double> channels) {
  const galaxy::Series& series = finished_series(foreground);
  const mbhb::Sampling sampling = {layout.time_origin_s, layout.step_s, channels.width()};
  require_covered(foreground->options, sampling.start_s,
                  static_cast<double>(sampling.count - 1) * sampling.step_s);
  require(series.add_samples(sampling, series_channels(channels)).ok(), "the sample step is ",
          layout.step_s, " s, and so long a step's anti-alias filter reaches past the foreground");
}

void inject_spectrum(const knell_foreground* foreground, const knell_tdi_layout& layout,
                     Rows<Complex> channels) {
  const galaxy::Series& series = finished_series(foreground);
  require_covered(foreground->options, layout.start_time_s, layout.duration_s);
  const galaxy::Series::Bins bins = {layout.start_time_s, layout.duration_s, layout.time_origin_s,
                                     static_cast<size_t>(layout.first_bin), channels.width()};
  const Block scratch(value_of(series.spectrum_scratch_size(bins)));
  KissFourier fourier;
  value_of(series.add_spectrum(bins, fourier, scratch.arena(), channels[0], channels[1]));
}

}  // namespace

knell_status knell_galaxy_draw(uint64_t seed, int64_t first, double* binaries, int64_t length,
                               const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    require(first >= 0, "first is negative: ", first);
    const size_t count = array(binaries, length, "binaries").size() / galaxy::kColumnCount;
    rows(binaries, length, count, galaxy::kColumnCount, "binaries");
    draw_in_parallel(seed, first, {reinterpret_cast<Binary*>(binaries), count}, *executor_of(pool));
  });
}

knell_status knell_galaxy_get_snr(const knell_observatory* observatory, double mission_years,
                                  const double* binaries, int64_t binaries_length, double* snr,
                                  int64_t count, knell_error* error) {
  return guard(error, [&] {
    const galaxy::SnrMeter meter = meter_of(SpaceDetector(observatory), mission_years);
    const Span<double> values = array(snr, count, "snr");
    rows(binaries, binaries_length, values.size(), galaxy::kColumnCount, "binaries");
    std::ranges::transform(checked_binaries(binaries, binaries_length), values.begin(),
                           [&](const Binary& binary) { return meter.snr(binary); });
  });
}

knell_status knell_foreground_options_init(knell_foreground_options* options, int64_t size,
                                           knell_error* error) {
  return initialise(options, size, kDefaultOptions, error);
}

knell_status knell_foreground_create(const knell_observatory* observatory,
                                     const knell_foreground_options* options,
                                     knell_foreground** foreground, knell_error* error) {
  return create(foreground, error, [&] {
    const SpaceDetector detector(observatory);
    require_time(sized(options, "options").start_time_s, "the foreground's start time");
    constexpr double kLongestS = kLongestMissionYears * detector::kYearS;
    require(options->duration_s > 0 && options->duration_s <= kLongestS,
            "the foreground's duration is ", options->duration_s, " s; expected up to ",
            kLongestMissionYears, " years");
    require(options->snr_threshold > 0, "snr_threshold is ", options->snr_threshold,
            "; expected a positive number, or infinity to keep every binary");
    const mbhb::Observatory& seen_by = detector.observatory;
    const galaxy::Period period(options->start_time_s, options->duration_s);
    auto builder = std::make_unique<Builder>(
        galaxy::Instrument(seen_by.constellation, seen_by.tdi_generation), period,
        meter_of(detector, options->mission_years), options->snr_threshold);
    return std::make_unique<knell_foreground>(
        knell_foreground{*options, seen_by, period, std::move(builder)});
  });
}

void knell_foreground_free(knell_foreground* foreground) { delete foreground; }

knell_status knell_foreground_add_binaries(knell_foreground* foreground, const double* binaries,
                                           int64_t length, const knell_pool* pool,
                                           knell_error* error) {
  return guard(error, [&] {
    const Span<const Binary> stated = checked_binaries(binaries, length);
    add_binaries(
        foreground, stated.size(), *executor_of(pool),
        [&](size_t done, Span<Binary> room) { copy(stated.subspan(done, room.size()), room); });
  });
}

knell_status knell_foreground_add_population(knell_foreground* foreground, uint64_t seed,
                                             int64_t count, const knell_pool* pool,
                                             knell_error* error) {
  return guard(error, [&] {
    // Some thirty Galaxies, which take minutes.
    constexpr int64_t kMaxCount = 1'000'000'000;
    require_within(count, 0, kMaxCount, "the population's size");
    const std::shared_ptr<Executor> executor = executor_of(pool);
    add_binaries(foreground, count, *executor, [&](size_t done, Span<Binary> room) {
      draw_in_parallel(seed, done, room, *executor);
    });
  });
}

knell_status knell_foreground_finish(knell_foreground* foreground, const knell_pool* pool,
                                     knell_error* error) {
  return guard(error, [&] {
    knell_foreground_info& info = deref(foreground, "foreground").info;
    const auto bins = take_builder(foreground)->finish(*executor_of(pool), info);
    const auto carve = [&](Arena& arena) {
      return galaxy::Series(arena, foreground->period, bins.size());
    };
    foreground->block = Block(Arena::measure(carve));
    Arena arena = foreground->block.arena();
    galaxy::Series series = carve(arena);
    const Block scratch(series.synthesis_scratch_size());
    KissFourier fourier;
    value_of(series.synthesise(bins, fourier, scratch.arena()));
    info.highest_frequency_hz = static_cast<double>(bins.size()) / foreground->period.length_s();
    foreground->series = series;
  });
}

knell_status knell_foreground_get_info(const knell_foreground* foreground,
                                       knell_foreground_info* info, knell_error* error) {
  return guard(error, [&] {
    finished_series(foreground);
    deref(info, "info") = foreground->info;
  });
}

knell_status knell_foreground_inject(const knell_foreground* foreground,
                                     const knell_observatory* observatory,
                                     const knell_tdi_layout* layout, double* data, int64_t length,
                                     knell_error* error) {
  return guard(error, [&] {
    require_same_instrument(deref(foreground, "foreground").observatory,
                            SpaceDetector(observatory).observatory);
    const knell_tdi_layout whole = complete(sized(layout, "layout"), observatory->reference_time_s);
    if (whole.domain == KNELL_DOMAIN_TIME) {
      inject_series(foreground, whole, channel_rows(array(data, length, "data"), whole));
    } else {
      inject_spectrum(foreground, whole, channel_rows(complex_output(data, length, "data"), whole));
    }
  });
}
