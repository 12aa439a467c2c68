// The C functions of studies and their journals.

#include "capi/io/campaign/fit_record.hpp"
#include "capi/io/campaign/journal.hpp"
#include "capi/io/campaign/table.hpp"

using namespace knell;
using namespace knell::capi;

struct knell_study {
  std::shared_ptr<const io::Study> study;
};

struct knell_journal : io::Journal {
  using Journal::Journal;
};

namespace {

const io::Study& study_of(const knell_study* handle) { return *deref(handle, "study").study; }

}  // namespace

knell_status knell_study_read(const char* path, const char* input_folder, knell_study** study,
                              knell_error* error) {
  return create(study, error, [&] {
    std::optional<std::string> folder;
    if (input_folder != nullptr) folder = input_folder;
    return std::make_unique<knell_study>(
        knell_study{std::make_shared<io::Study>(std::string(text_of(path, "path")), folder)});
  });
}

void knell_study_free(knell_study* study) { delete study; }

knell_status knell_study_get_info(const knell_study* study, int64_t* fit_count,
                                  uint64_t* fingerprint, knell_error* error) {
  return guard(error, [&] {
    deref(fit_count, "fit_count") = static_cast<int64_t>(study_of(study).fit_count());
    deref(fingerprint, "fingerprint") = study_of(study).inputs.fingerprint();
  });
}

knell_status knell_study_run_fit(const knell_study* study, int64_t fit, char* record,
                                 int64_t capacity, knell_error* error) {
  return guard(error, [&] {
    const io::Study& ours = study_of(study);
    const Span<char> room = array(record, capacity, "record");
    require_within(fit, 0, static_cast<int64_t>(ours.fit_count()) - 1, "fit");
    require(capacity >= KNELL_RECORD_SIZE, "capacity is ", capacity, "; expected at least ",
            KNELL_RECORD_SIZE);
    copy_text(io::seal_record(ours, fit, io::record_fit(ours, fit)), room);
  });
}

knell_status knell_journal_open(const knell_study* study, const char* folder, int64_t shard,
                                int64_t shard_count, knell_journal** journal, knell_error* error) {
  return create(journal, error, [&] {
    require_within(shard_count, 1, io::Study::kMaxFits, "the number of shards");
    require_within(shard, 0, shard_count - 1, "shard");
    return std::make_unique<knell_journal>(
        deref(study, "study").study, std::string(text_of(folder, "folder")), shard, shard_count);
  });
}

void knell_journal_free(knell_journal* journal) { delete journal; }

knell_status knell_journal_take(knell_journal* journal, int64_t* fit, knell_error* error) {
  return guard(error, [&] {
    int64_t& number = deref(fit, "fit");
    const std::optional<size_t> next = deref(journal, "journal").take();
    number = next ? static_cast<int64_t>(*next) : -1;
  });
}

knell_status knell_journal_add(knell_journal* journal, const char* record, knell_error* error) {
  return guard(error, [&] { deref(journal, "journal").add(text_of(record, "record")); });
}

knell_status knell_journal_get_progress(const knell_journal* journal, int64_t* done_count,
                                        int64_t* fit_count, knell_error* error) {
  return guard(error, [&] {
    deref(done_count, "done_count") = static_cast<int64_t>(deref(journal, "journal").done_count());
    deref(fit_count, "fit_count") = static_cast<int64_t>(journal->fit_count());
  });
}

knell_status knell_study_collect(const knell_study* study, const char* folder,
                                 int64_t allow_missing, int64_t* missing_count, int64_t* used_count,
                                 char* report, int64_t capacity, knell_error* error) {
  return guard(error, [&] {
    const Span<char> room = array(report, capacity, "report");
    int64_t& missing = deref(missing_count, "missing_count");
    int64_t& used = deref(used_count, "used_count");
    const io::Collected collected = io::collect_table(
        study_of(study), std::string(text_of(folder, "folder")), allow_missing != 0);
    missing = static_cast<int64_t>(collected.missing_count);
    used = static_cast<int64_t>(collected.used_count);
    copy_text(collected.report, room);
  });
}
