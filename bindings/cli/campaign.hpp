#pragma once

// knell campaign. Its parts are shared with knell-mpi, which runs it under mpirun.

#include <cstdint>
#include <mutex>
#include <string>

#include "library.hpp"
#include "progress.hpp"

namespace knell::cli {

struct CampaignArguments {
  /// From "I/N".
  void set_shard(const std::string& text);

  std::string study_path, folder, input_folder;
  std::int64_t threads = 0;
  std::int64_t shard = 0, shard_count = 1;
  bool collects = false;
};

void campaign(CampaignArguments arguments);

/// Where threads get their next fit, and hand in its record.
class Desk {
 public:
  /// -1 if there are no more.
  virtual std::int64_t take() = 0;
  virtual void add(const char* record) = 0;

 protected:
  ~Desk() = default;
};

/// The desk of the process that keeps the journal. It shows the progress.
class JournalDesk final : public Desk {
 public:
  JournalDesk(const knell_study* study, const CampaignArguments& arguments);

  std::int64_t take() override;
  void add(const char* record) override;

 private:
  void show_progress();

  Owned<knell_journal> journal_;
  std::mutex showing_;
  ProgressDisplay display_;
};

Owned<knell_study> read_study(const CampaignArguments& arguments);

/// Runs one fit on each thread until the desk has no more. After an error no new fit starts.
void run_fits(const knell_study* study, std::int64_t threads, Desk& desk);

/// Writes the table if it is whole, or if the arguments ask for what there is, and says so.
void collect(const knell_study* study, const CampaignArguments& arguments);

}  // namespace knell::cli
