// A black-hole binary without data: its signal, its frames and its place on the sky.

#include "capi/api/mbhb_source.hpp"

#include "capi/boundary.hpp"

using namespace knell;
using namespace knell::capi;

namespace {

static_assert(KNELL_SKY_MODE_COUNT == mbhb::kSkyModeCount);
static_assert(sizeof(mbhb::Carrier) == 3 * sizeof(double) &&
              sizeof(mbhb::Michelson) == 6 * sizeof(double));

Span<const double> frequencies_of(const double* frequency_hz, int64_t count) {
  const Span<const double> values = array(frequency_hz, count, "frequency_hz");
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] > 0 && std::isfinite(values[i])) continue;
    require_positive(values[i], concat("frequency_hz[", i, "]"));
  }
  return values;
}

/// An output whose rows are structs of doubles.
template <class Row>
Span<Row> struct_rows(double* data, int64_t length, size_t count, std::string_view name) {
  rows(data, length, count, sizeof(Row) / sizeof(double), name);
  return {reinterpret_cast<Row*>(data), count};
}

Rows<double> points_in_place(double* points, int64_t length) {
  return {points, mbhb_points(points, length, "points").count(), mbhb::kParameterCount};
}

}  // namespace

DetectorView::DetectorView(const mbhb::Observatory& observatory, Rows<const double> draws,
                           size_t reference)
    : points(draws.count()), modes(draws.count()) {
  for (size_t i = 0; i < points.size(); ++i) {
    points[i] = mbhb::to_detector_frame(observatory, to_point(draws[i]));
  }
  weights = value_of(mbhb::sky_modes({points[0].data(), points.size(), mbhb::kParameterCount},
                                     points[reference], absl::MakeSpan(modes)));
}

knell_status knell_mbhb_get_waveform(const double* point, int64_t dimension,
                                     const double* frequency_hz, int64_t count, double* waveform,
                                     int64_t length, double* peak_frequency_hz,
                                     knell_error* error) {
  return guard(error, [&] {
    const mbhb::Point source = mbhb_point(point, dimension);
    const Span<const double> frequencies = frequencies_of(frequency_hz, count);
    deref(peak_frequency_hz, "peak_frequency_hz") = value_of(mbhb::peak_frequency_hz(source));
    value_of(mbhb::phenomd(source, frequencies,
                           struct_rows<mbhb::Carrier>(waveform, length, count, "waveform")));
  });
}

knell_status knell_mbhb_get_response(const knell_observatory* observatory, const double* point,
                                     int64_t dimension, double time_origin_s,
                                     const double* frequency_hz, int64_t count, double* spectrum,
                                     int64_t length, knell_error* error) {
  return guard(error, [&] {
    mbhb::Observatory seen_by = SpaceDetector(observatory).observatory;
    require_time(time_origin_s, "time_origin_s");
    seen_by.time_origin_s = time_origin_s;
    const Span<const double> frequencies = frequencies_of(frequency_hz, count);
    value_of(mbhb::tdi_spectrum(seen_by, mbhb_point(point, dimension), frequencies,
                                struct_rows<mbhb::Michelson>(spectrum, length, count, "spectrum")));
  });
}

knell_status knell_mbhb_change_frame(const knell_observatory* observatory, int64_t frame,
                                     double* points, int64_t points_length, knell_error* error) {
  return guard(error, [&] {
    const mbhb::Observatory seen_by = SpaceDetector(observatory).observatory;
    require_within(frame, KNELL_FRAME_BARYCENTRE, KNELL_FRAME_DETECTOR, "frame");
    const auto change =
        frame == KNELL_FRAME_DETECTOR ? mbhb::to_detector_frame : mbhb::to_barycentre_frame;
    const Rows<double> table = points_in_place(points, points_length);
    for (size_t i = 0; i < table.count(); ++i) copy(change(seen_by, to_point(table[i])), table[i]);
  });
}

knell_status knell_mbhb_move_reference_time(const knell_observatory* observatory,
                                            double reference_time_s, double* points,
                                            int64_t points_length, double* jacobian, int64_t count,
                                            knell_error* error) {
  return guard(error, [&] {
    const mbhb::Observatory from = SpaceDetector(observatory).observatory;
    require_time(reference_time_s, "reference_time_s");
    mbhb::Observatory to = from;
    to.reference_time_s = reference_time_s;
    const Span<double> jacobians = array(jacobian, count, "jacobian");
    rows(points, points_length, count, mbhb::kParameterCount, "points");
    const Rows<double> table = points_in_place(points, points_length);
    for (size_t i = 0; i < table.count(); ++i) {
      const mbhb::MovedPoint moved = mbhb::move_reference_time(from, to, to_point(table[i]));
      copy(moved.point, table[i]);
      jacobians[i] = moved.jacobian;
    }
  });
}

knell_status knell_mbhb_get_sky_images(const double* point, int64_t dimension, double* images,
                                       int64_t length, knell_error* error) {
  return guard(error, [&] {
    const mbhb::Point source = mbhb_point(point, dimension);
    const Rows<double> table = rows(images, length, mbhb::kSkyModeCount, source.size(), "images");
    for (size_t i = 0; i < table.count(); ++i) copy(mbhb::sky_image(source, i), table[i]);
  });
}

knell_status knell_mbhb_get_sky(const knell_observatory* observatory, const double* points,
                                int64_t points_length, int64_t reference, knell_sky* sky,
                                knell_error* error) {
  int64_t count = 0;
  return knell_mbhb_get_sky_map(observatory, points, points_length, reference, sky, nullptr, 0,
                                &count, error);
}

knell_status knell_mbhb_get_sky_map(const knell_observatory* observatory, const double* points,
                                    int64_t points_length, int64_t reference, knell_sky* sky,
                                    double* places, int64_t capacity, int64_t* count,
                                    knell_error* error) {
  constexpr size_t kWidth = mbhb::SkyMap::kColumnCount;
  static_assert(KNELL_SKY_MAP_COLUMN_COUNT == kWidth);
  return guard(error, [&] {
    const Span<double> room = array(places, capacity, "places");
    const Rows<const double> draws = mbhb_points(points, points_length, "points");
    require(draws.count() > 0, "points is empty");
    require_within(reference, 0, static_cast<int64_t>(draws.count()) - 1, "reference");
    const DetectorView view(SpaceDetector(observatory).observatory, draws, reference);
    copy(view.weights, absl::MakeSpan(deref(sky, "sky").mode_weights));
    const Block scratch(mbhb::sky_area_scratch_size(draws.count()));
    const mbhb::SkyMap map = value_of(
        mbhb::sky_map(draws, scratch.arena(), {room.data(), room.size() / kWidth, kWidth}));
    sky->area_deg2 = map.area_deg2;
    deref(count, "count") = static_cast<int64_t>(map.places.count());
  });
}
