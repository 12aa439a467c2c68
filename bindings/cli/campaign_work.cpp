#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "campaign.hpp"

namespace knell::cli {
namespace {

constexpr size_t kReportBytes = 1 << 16;

struct Work {
  const knell_study* study;
  Desk& desk;
  std::atomic<bool> ended = false;
  std::atomic<bool> failed = false;
  std::exception_ptr failure = nullptr;  ///< Set by the first thread to fail.

  void run_next_fit() {
    const std::int64_t fit = desk.take();
    if (fit < 0) {
      ended = true;
      return;
    }
    std::vector<char> record(KNELL_RECORD_SIZE);
    call(knell_study_run_fit, study, fit, record.data(), KNELL_RECORD_SIZE);
    desk.add(record.data());
  }
};

void run_task(std::int64_t /*index*/, void* context) {
  Work& work = *static_cast<Work*>(context);
  try {
    if (!work.ended && !work.failed) work.run_next_fit();
  } catch (...) {
    if (!work.failed.exchange(true)) work.failure = std::current_exception();
  }
}

}  // namespace

JournalDesk::JournalDesk(const knell_study* study, const CampaignArguments& arguments)
    : journal_(make(knell_journal_free, knell_journal_open, study, arguments.folder.c_str(),
                    arguments.shard, arguments.shard_count)) {
  show_progress();
}

std::int64_t JournalDesk::take() {
  std::int64_t fit = 0;
  call(knell_journal_take, journal_.get(), &fit);
  return fit;
}

void JournalDesk::add(const char* record) {
  call(knell_journal_add, journal_.get(), record);
  show_progress();
}

void JournalDesk::show_progress() {
  const std::lock_guard lock(showing_);
  std::int64_t done_count = 0;
  std::int64_t fit_count = 0;
  call(knell_journal_get_progress, journal_.get(), &done_count, &fit_count);
  display_.show_fits(done_count, fit_count);
}

Owned<knell_study> read_study(const CampaignArguments& arguments) {
  return make(knell_study_free, knell_study_read, arguments.study_path.c_str(),
              arguments.input_folder.empty() ? nullptr : arguments.input_folder.c_str());
}

void run_fits(const knell_study* study, std::int64_t threads, Desk& desk) {
  std::int64_t fit_count = 0;
  std::uint64_t fingerprint = 0;
  call(knell_study_get_info, study, &fit_count, &fingerprint);
  const auto pool = make(knell_pool_free, knell_pool_create, threads);
  Work work = {study, desk};
  call(knell_pool_run, pool.get(), fit_count, run_task, &work);
  if (work.failure) std::rethrow_exception(work.failure);
}

void collect(const knell_study* study, const CampaignArguments& arguments) {
  std::int64_t missing_count = 0;
  std::int64_t used_count = 0;
  std::vector<char> report(kReportBytes);
  call(knell_study_collect, study, arguments.folder.c_str(), arguments.collects ? 1 : 0,
       &missing_count, &used_count, report.data(), kReportBytes);
  const std::string missing = std::to_string(missing_count) + " fit(s)";
  if (missing_count > 0 && arguments.shard_count > 1) {
    print("This shard is done. The others have " + missing +
          " to go, and the last of them will write the table.\n");
    return;
  }
  print(report.data());
  if (missing_count > 0) {
    throw Failure(kExitFailure, "the journals lack " + missing +
                                    "; the command without --collect or --shard will run them");
  }
  if (used_count == 0) throw Failure(kExitFailure, "no fit converged; the table says why");
}

}  // namespace knell::cli
