#include "capi/kiss_fourier.hpp"
#include "lib/mbhb/frames.hpp"
#include "lib/mbhb/segment.hpp"
#include "lib/mbhb/simulated_series.hpp"
#include "tests/support/space_source.hpp"
#include "tests/support/workspace.hpp"

namespace knell::mbhb {
namespace {

using testing::kDayS;
using testing::kTable4;
using testing::Spectra;
using testing::Workspace;

constexpr Sampling kDay = {29.1 * kDayS, 15, 5760};

Observatory taiji() { return testing::observatory_at("taiji", 30); }
detector::TdiNoise taiji_noise() { return {testing::mission("taiji")}; }

struct Series {
  explicit Series(Sampling sampling, size_t channel_count = 2) : sampling(sampling) {
    for (size_t i = 0; i < channel_count; ++i) samples[i].resize(sampling.count);
  }

  Channels channels() {
    return {absl::MakeSpan(samples[0]), absl::MakeSpan(samples[1]), absl::MakeSpan(samples[2])};
  }
  [[nodiscard]] TdiSeries view() const {
    return {sampling.start_s, sampling.step_s, {samples[0], samples[1], samples[2]}};
  }

  Series& set_signal(const Point& point) {
    KissFourier fourier;
    Workspace scratch(*signal_series_scratch_size(taiji(), point, sampling));
    EXPECT_TRUE(signal_series(taiji(), point, sampling, fourier, scratch.arena(), channels()).ok());
    return *this;
  }

  Series& add_noise(std::uint64_t seed) {
    KissFourier fourier;
    Workspace scratch(*noise_series_scratch_size(sampling));
    EXPECT_TRUE(
        add_series_noise(taiji_noise(), sampling, seed, fourier, scratch.arena(), channels()).ok());
    return *this;
  }

  [[nodiscard]] Spectra spectra(SegmentRequest request = {kDay.start_s, kDayS}) const {
    const Result<Segment> segment = plan_segment(view(), request);
    EXPECT_TRUE(segment.ok());
    Spectra result(taiji_noise(), segment->window.duration_s, segment->band.first_bin,
                   segment->band.bin_count());
    KissFourier fourier;
    Workspace scratch(segment_scratch_size(*segment));
    EXPECT_TRUE(transform_segment(view(), *segment, fourier, scratch.arena(),
                                  absl::MakeSpan(result.a), absl::MakeSpan(result.e))
                    .ok());
    return result;
  }

  Sampling sampling;
  std::array<std::vector<double>, 3> samples;
};

/// At an SNR of 2000 in its last day.
Point loud_source(double chirp_mass) {
  Point point = kTable4;
  point[kChirpMass] = chirp_mass;
  point[kDistance] *= Series(kDay).set_signal(point).spectra().snr() / 2000;
  return point;
}

/// The window times the series, transformed term by term.
Complex windowed_sum(const Series& series, size_t channel, double frequency_hz) {
  const Window window = {0, kDayS};
  Complex sum = 0;
  for (size_t n = 0; n < series.sampling.count; ++n) {
    const double time_s = static_cast<double>(n) * series.sampling.step_s;
    sum += series.samples[channel][n] * window.at(time_s) * math::phasor(-frequency_hz * time_s);
  }
  return sum * series.sampling.step_s;
}

TEST(SimulatedSeries, IsASliceOfAFarLongerOne) {
  for (const double chirp_mass : {1e5, 1e6, 1e7}) {
    const Point point = loud_source(chirp_mass);
    const Series longer = Series({-10.9 * kDayS, 15, 45 * kDay.count}).set_signal(point);
    // With the merger, well before it, just before it, and after it.
    for (const double start_day : {29.1, 20.1, 28.9, 30.1}) {
      const SegmentRequest request = {start_day * kDayS, kDayS};
      const Series day = Series({request.start_s, 15, 5760}).set_signal(point);
      const double snr = day.spectra(request).snr_of_difference(longer.spectra(request));
      EXPECT_LT(snr, 0.01) << chirp_mass << " " << start_day;
    }
  }
}

TEST(SimulatedSeries, HasTheModelsSpectrumWhereTheWindowIsFlat) {
  const Point point = loud_source(1e6);
  const Spectra data = Series(kDay, 3).set_signal(point).spectra({kDay.start_s, kDayS, 2e-3});
  Observatory observatory = taiji();
  observatory.time_origin_s = kDay.start_s;
  Spectra model = data;
  model.set_signal(observatory, point);
  EXPECT_GT(data.snr(), 1500);
  EXPECT_LT(data.snr_of_difference(model), 0.05);
}

TEST(SimulatedSeries, DoesNotAlias) {
  const Point point = loud_source(1e5);  // It peaks at 71 mHz.
  const SegmentRequest request = {kDay.start_s, kDayS, 1e-4, 0.8 / 30};
  const Spectra fine = Series({kDay.start_s, 3, 5 * kDay.count}).set_signal(point).spectra(request);
  EXPECT_LT(Series(kDay).set_signal(point).spectra(request).snr_of_difference(fine), 0.05);
}

TEST(SimulatedSeries, PeaksWhenTheMergerArrives) {
  for (const double turn : {0.0, math::kPi}) {
    Point point = kTable4;
    point[kLongitude] += turn;
    const Sampling sampling = {30 * kDayS - 1000, 5, 400};
    const Series series = Series(sampling).set_signal(point);
    double peak_s = 0;
    double largest = 0;
    for (size_t n = 0; n < sampling.count; ++n) {
      const double power = math::square(series.samples[0][n]) + math::square(series.samples[1][n]);
      if (power > largest) peak_s = -1000 + 5 * static_cast<double>(n);
      largest = std::max(largest, power);
    }
    // The first source is behind the Sun. LALSimulation's waveform under a NumPy response peaks at
    // the same samples, which are under 3 M before the peak frequency arrives.
    const double arrival_s = 24.192 + (turn == 0 ? 475.7 : -475.7);
    EXPECT_NEAR(to_detector_frame(taiji(), point)[kCoalescenceTime], arrival_s, 0.1);
    EXPECT_EQ(peak_s, turn == 0 ? 485 : -470);
  }
}

TEST(SimulatedSeries, IsSilentLongAfterTheMergerAndRefusesTooManySamples) {
  const Series late = Series({300 * kDayS, 1, 64}).add_noise(1).set_signal(kTable4);
  EXPECT_EQ(late.samples[0], std::vector<double>(64));
  EXPECT_EQ(signal_series_scratch_size(taiji(), kTable4, {30 * kDayS, 1e-4, 64}).error(),
            Error::kOutOfRange);
  EXPECT_EQ(noise_series_scratch_size({0, -1, 64}).error(), Error::kInvalidArgument);
}

TEST(SimulatedNoise, HasThePsdInAllThreeChannels) {
  const Series xyz = Series(kDay, 3).add_noise(5);
  EXPECT_LT(Series(kDay).add_noise(5).spectra().snr_of_difference(xyz.spectra()), 1e-8);

  // The window keeps this share of the noise's power, and each bin has four degrees of freedom.
  const double kept = 0.9 - 0.02 / std::sqrt(math::kPi);
  const auto mean_power = [&](const Spectra& s) {
    return math::square(s.snr()) / (4 * kept * static_cast<double>(s.a.size()));
  };
  EXPECT_NEAR(mean_power(xyz.spectra()), 1, 0.05);
  double lowest_bins = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    lowest_bins +=
        mean_power(Series(kDay).add_noise(seed).spectra({kDay.start_s, kDayS, 1e-4, 4e-4}));
  }
  EXPECT_NEAR(lowest_bins / 100, 1, 0.25);

  Series t(kDay);
  for (size_t n = 0; n < kDay.count; ++n) {
    t.samples[0][n] = detector::channel_t(xyz.samples[0][n], xyz.samples[1][n], xyz.samples[2][n]);
  }
  Spectra of_t = t.spectra({kDay.start_s, kDayS, 5e-3});
  for (size_t i = 0; i < of_t.psd.size(); ++i) {
    of_t.psd[i] = taiji_noise().psd_t(static_cast<double>(of_t.first_bin + i) / kDayS);
  }
  EXPECT_NEAR(mean_power(of_t), 0.5, 0.04);
}

TEST(SimulatedNoise, IsNotPeriodic) {
  // Sampled this slowly the noise is a random walk, whose ends would otherwise be one step apart.
  double ends = 0;
  double steps = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const std::vector<double> a = Series({0, 4000, 256}).add_noise(seed).samples[0];
    ends += math::square(a.back() - a.front());
    steps += math::square(a[1] - a[0]);
  }
  EXPECT_GT(ends, 20 * steps);
}

TEST(SimulatedNoise, HasUnitVarianceInEachPartOfAWhitenedBin) {
  Spectra spectra(taiji_noise(), kDayS, 9, 20000);
  spectra.psd[3] = math::kInfinity;
  spectra.add_noise(spectra.psd, 1);
  EXPECT_NEAR(math::square(spectra.snr()) / 80000, 1, 0.02);
  EXPECT_EQ(spectra.a[3], Complex());
  EXPECT_NE(spectra.a[4], spectra.e[4]);
}

TEST(Segment, IsTheTransformOfTheWindowedSignalWhateverTheDrift) {
  for (const double chirp_mass : {1e5, 1e6, 1e7}) {
    Series series = Series(kDay).set_signal(loud_source(chirp_mass));
    Spectra expected = series.spectra({kDay.start_s, kDayS, 1e-4, 2e-3});
    for (size_t i = 0; i < expected.a.size(); ++i) {
      const double frequency_hz = static_cast<double>(expected.first_bin + i) / kDayS;
      expected.a[i] = windowed_sum(series, 0, frequency_hz);
      expected.e[i] = windowed_sum(series, 1, frequency_hz);
    }
    // Thousands of times the noise.
    for (size_t n = 0; n < kDay.count; ++n) {
      series.samples[0][n] += 1e-17 - 1e-21 * static_cast<double>(n);
    }
    const double snr =
        series.spectra({kDay.start_s, kDayS, 1e-4, 2e-3}).snr_of_difference(expected);
    EXPECT_LT(snr, 0.02) << chirp_mass;
  }
}

TEST(Segment, StartsOnTheSeriesGridAndHasADefaultBand) {
  const Series series({1000, 10, 20000});
  const Result<Segment> day = plan_segment(series.view(), {5006, kDayS + 15});
  ASSERT_TRUE(day.ok());
  EXPECT_EQ(day->first_sample, 401);
  EXPECT_EQ(day->window.start_s, 5010);
  EXPECT_EQ(day->window.duration_s, kDayS);
  EXPECT_EQ(day->band.first_bin, 9);
  EXPECT_EQ(day->band.end_bin, 3457);
  EXPECT_EQ(plan_segment(series.view(), {1000, 7200})->band.first_bin, 8);
  EXPECT_TRUE(plan_segment(series.view(), {996, 200000}).ok());
}

TEST(Segment, RefusesWhatTheSeriesDoesNotHold) {
  Series series({1000, 10, 2000});
  EXPECT_EQ(plan_segment(series.view(), {990, 7200}).error(), Error::kOutOfRange);
  EXPECT_EQ(plan_segment(series.view(), {1010, 20000}).error(), Error::kOutOfRange);
  EXPECT_EQ(plan_segment(series.view(), {1000, 7200, 1e-3, 0.06}).error(), Error::kOutOfRange);
  EXPECT_EQ(plan_segment(series.view(), {1000, 0}).error(), Error::kInvalidArgument);

  series.samples[1][300] = std::nan("");
  const Segment segment = *plan_segment(series.view(), {1000, 7200});
  std::vector<Complex> bins(segment.band.bin_count());
  KissFourier fourier;
  Workspace scratch(segment_scratch_size(segment));
  EXPECT_EQ(transform_segment(series.view(), segment, fourier, scratch.arena(),
                              absl::MakeSpan(bins), absl::MakeSpan(bins))
                .error(),
            Error::kInvalidArgument);
}

}  // namespace
}  // namespace knell::mbhb
