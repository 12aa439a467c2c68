// The C functions of libknell-io.

#include "capi/io/catalogue_file.hpp"
#include "capi/io/mbhb_simulation.hpp"
#include "capi/io/points_file.hpp"
#include "capi/io/result_file.hpp"
#include "capi/io/saved_files.hpp"
#include "capi/io/simulation.hpp"

using namespace knell;
using namespace knell::capi;
using io::call;
using io::path_of;

struct knell_case {
  std::shared_ptr<const io::Case> analysis;
  std::string advisories;
  std::string column_names;
};

struct knell_result {
  io::FitResult fit;
  std::string description;
};

namespace {

const io::Case& case_of(const knell_case* handle) { return *deref(handle, "analysis").analysis; }

}  // namespace

knell_status knell_table_get(const knell_table* table, const double** values, int64_t* row_count,
                             int64_t* column_count, knell_error* error) {
  return guard(error, [&] {
    const auto width = static_cast<int64_t>(deref(table, "table").column_count);
    deref(values, "values") = table->values.data();
    deref(row_count, "row_count") = length_of(table->values) / width;
    deref(column_count, "column_count") = width;
  });
}

void knell_table_free(knell_table* table) { delete table; }

knell_status knell_foreground_add_file(knell_foreground* foreground, const char* path,
                                       const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    io::check(io::read_catalogue(path_of(path), [&](Span<const double> binaries) {
      call(knell_foreground_add_binaries, foreground, binaries.data(), length_of(binaries), pool);
    }));
  });
}

knell_status knell_case_read(const char* path, knell_case** analysis, knell_error* error) {
  return create(analysis, error, [&] {
    auto made = std::make_unique<knell_case>();
    made->analysis = std::make_shared<io::Case>(io::read_case(path_of(path)));
    for (const std::string& line : made->analysis->advisories) made->advisories += line + "\n";
    for (const io::Column& column : io::named_columns(*made->analysis)) {
      made->column_names += column.name + "\n";
    }
    return made;
  });
}

void knell_case_free(knell_case* analysis) { delete analysis; }

knell_status knell_case_get_advisories(const knell_case* analysis, const char** text,
                                       knell_error* error) {
  return guard(error,
               [&] { deref(text, "text") = deref(analysis, "analysis").advisories.c_str(); });
}

knell_status knell_case_get_column_names(const knell_case* analysis, const char** text,
                                         knell_error* error) {
  return guard(error,
               [&] { deref(text, "text") = deref(analysis, "analysis").column_names.c_str(); });
}

knell_status knell_case_read_points(const knell_case* analysis, const char* path,
                                    knell_table** points, knell_error* error) {
  return create(points, error, [&] {
    return std::make_unique<knell_table>(io::read_points(case_of(analysis), path_of(path)));
  });
}

knell_status knell_case_evaluate(const knell_case* analysis, const double* points,
                                 int64_t points_length, double* log_likelihood_ratio, int64_t count,
                                 const knell_pool* pool, knell_error* error) {
  return guard(error, [&] {
    const io::Case& ours = case_of(analysis);
    const Span<double> values = array(log_likelihood_ratio, count, "log_likelihood_ratio");
    const auto table = rows(points, points_length, count, ours.parameters.size(), "points");
    ours.model->evaluate(table.flat(), values, pool);
  });
}

knell_status knell_case_read_signal(const knell_case* analysis, const char* path,
                                    knell_table** signal, knell_error* error) {
  return create(signal, error, [&] {
    return std::make_unique<knell_table>(case_of(analysis).model->read_signal(path_of(path)));
  });
}

knell_status knell_case_get_sampler_options(const knell_case* analysis,
                                            knell_sampler_options* options, knell_error* error) {
  return guard(error, [&] { sized(options, "options") = fit_options_of(case_of(analysis)); });
}

knell_status knell_case_create_sampler(const knell_case* analysis,
                                       const knell_sampler_options* options, const knell_pool* pool,
                                       knell_sampler** sampler, knell_error* error) {
  return create(sampler, error, [&] {
    const io::Case& ours = case_of(analysis);
    return io::create_sampler(ours, options != nullptr ? options : &fit_options_of(ours), pool);
  });
}

knell_status knell_case_create_trainer(const knell_case* analysis,
                                       const knell_training_options* options,
                                       const knell_pool* pool, knell_trainer** trainer,
                                       knell_error* error) {
  return create(trainer, error, [&] {
    const io::Case& ours = case_of(analysis);
    return ours.model->create_trainer(priors_of(ours), options, pool);
  });
}

knell_status knell_checkpoint_write(const knell_sampler* sampler, const char* path,
                                    knell_error* error) {
  return guard(error, [&] { io::write_saved(knell_sampler_save, sampler, path); });
}

knell_status knell_checkpoint_read(knell_sampler* sampler, const char* path, int64_t* found,
                                   knell_error* error) {
  return guard(error, [&] {
    io::read_checkpoint(knell_sampler_load, knell_sampler_save, sampler, path, found);
  });
}

knell_status knell_result_check_path(const char* path, knell_error* error) {
  return guard(error, [&] { io::check_result_path(path_of(path)); });
}

knell_status knell_result_create(const knell_case* analysis, const knell_sampler* sampler,
                                 double sampling_time_s, const knell_pool* pool,
                                 knell_result** result, knell_error* error) {
  return create(result, error, [&] {
    require_finite(sampling_time_s, "sampling_time_s");
    auto made = std::make_unique<knell_result>();
    made->fit =
        io::collect_result(deref(analysis, "analysis").analysis, sampler, sampling_time_s, pool);
    made->description = io::describe(made->fit);
    return made;
  });
}

void knell_result_free(knell_result* result) { delete result; }

knell_status knell_result_compare(knell_result* result, const knell_table* signal,
                                  double* fitting_factor, knell_error* error) {
  return guard(error, [&] {
    io::FitResult& fit = deref(result, "result").fit;
    fit.fitting_factor = deref(fitting_factor, "fitting_factor") =
        fit.analysis->model->fitting_factor(fit.findings.median_signal,
                                            deref(signal, "signal").values);
    fit.signal = fit.analysis->model->examine_signal(signal->values);
    result->description = io::describe(fit);
  });
}

knell_status knell_result_describe(const knell_result* result, const char** text,
                                   knell_error* error) {
  return guard(error, [&] { deref(text, "text") = deref(result, "result").description.c_str(); });
}

knell_status knell_result_write(const knell_result* result, const char* path,
                                const knell_pool* pool, knell_error* error) {
  return guard(error, [&] { io::write_result(deref(result, "result").fit, path_of(path), pool); });
}

knell_status knell_simulation_options_init(knell_simulation_options* options, int64_t size,
                                           knell_error* error) {
  return initialise(options, size, io::default_simulation_options(), error);
}

knell_status knell_simulation_write(const knell_simulation_options* options,
                                    const knell_binary* binary, const char* folder, char* report,
                                    int64_t capacity, knell_error* error) {
  return guard(error, [&] {
    const Span<char> room = array(report, capacity, "report");
    const std::string path(text_of(folder, "folder"));
    const auto made = io::simulate_case(sized(options, "options"), sized(binary, "binary"));
    io::write_folder(path, made.files, options->overwrite != 0);
    copy_text(made.report, room);
  });
}

knell_status knell_mbhb_simulation_options_init(knell_mbhb_simulation_options* options,
                                                int64_t size, knell_error* error) {
  return initialise(options, size, io::kDefaultMbhbSimulation, error);
}

knell_status knell_mbhb_simulation_write(const knell_mbhb_simulation_options* options,
                                         const knell_observatory* observatory,
                                         const knell_tdi_layout* layout, const char* folder,
                                         char* report, int64_t capacity, knell_error* error) {
  return guard(error, [&] {
    const Span<char> room = array(report, capacity, "report");
    const std::string path(text_of(folder, "folder"));
    const auto made = io::simulate_mbhb_case(
        sized(options, "options"), sized(observatory, "observatory"), sized(layout, "layout"));
    io::write_folder(path, made.files, options->overwrite != 0);
    copy_text(made.report, room);
  });
}
