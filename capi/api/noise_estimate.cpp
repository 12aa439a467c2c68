#include "lib/detector/noise_estimate.hpp"

#include "capi/boundary.hpp"
#include "capi/kiss_fourier.hpp"

using namespace knell;
using namespace knell::capi;

static_assert(KNELL_NOISE_MAX_ROWS == detector::kMaxPeriodogramLength / 2 + 1);

knell_status knell_noise_estimate(const double* strain, int64_t length, double sample_rate_hz,
                                  double merger_s, double duration_s, double* frequency_hz,
                                  double* psd_per_hz, int64_t capacity, int64_t* row_count,
                                  int64_t* average_count, knell_error* error) {
  return guard(error, [&] {
    require_positive(sample_rate_hz, "sample_rate_hz");
    require_positive(duration_s, "duration_s");
    const detector::Surroundings data = {array(strain, length, "strain"), sample_rate_hz, merger_s,
                                         duration_s};
    const double length_s = static_cast<double>(length) / sample_rate_hz;
    require(merger_s >= 0 && merger_s <= length_s, "merger_s is ", merger_s,
            "; expected seconds from the first sample, up to the strain's ", length_s);
    const detector::WelchPlan plan = detector::plan_welch(data);
    require(plan.average_count >= detector::kMinAverages,
            "there is too little strain around the merger to estimate the noise from: ",
            plan.average_count, " stretches of ", static_cast<double>(plan.length) / sample_rate_hz,
            " s are free of NaN and zeros; expected ", detector::kMinAverages,
            ", which 1 s of strain give");
    const size_t count = plan.frequency_count();
    require(capacity >= static_cast<int64_t>(count), "capacity is ", capacity, "; expected ",
            count);
    const Span<double> frequencies = array(frequency_hz, capacity, "frequency_hz").first(count);
    const Span<double> psd = array(psd_per_hz, capacity, "psd_per_hz").first(count);

    KissFourier fourier;
    const Block scratch(detector::noise_estimate_scratch_size(plan));
    value_of(detector::estimate_noise(data, plan, fourier, scratch.arena(), psd));
    require_finite(psd, "the estimated PSD");
    for (size_t k = 0; k < count; ++k) {
      frequencies[k] = static_cast<double>(k) * sample_rate_hz / static_cast<double>(plan.length);
    }
    deref(row_count, "row_count") = length_of(psd);
    if (average_count != nullptr) *average_count = static_cast<int64_t>(plan.average_count);
  });
}
