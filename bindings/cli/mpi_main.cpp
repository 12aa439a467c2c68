// knell-mpi: what `knell campaign` turns into under mpirun.
//
// Every rank runs fits. Rank 0 alone touches the output folder, and has one more thread, mostly
// asleep, that hands out fits and takes in records. MPI's own waits spin, so ours poll and sleep.

#include <mpi.h>

#include <array>
#include <thread>
#include <vector>

#include "campaign.hpp"

namespace knell::cli {
namespace {

constexpr int kKeeper = 0;
constexpr std::chrono::milliseconds kPollingInterval(1);

enum Tag : int { kWantFit, kFit, kRecord, kLeaving };

/// One rank's failure ends them all. The journal keeps the fits that are done.
template <class Body>
void or_abort(Body body) {
  try {
    body();
  } catch (const std::exception& error) {
    MPI_Abort(MPI_COMM_WORLD, complain(error));
  }
}

MPI_Status await_message(int source) {
  MPI_Status status;
  for (;; std::this_thread::sleep_for(kPollingInterval)) {
    int arrived = 0;
    // A probe that finds nothing fetches what has come, for the next one to find.
    for (int attempt = 0; attempt < 2; ++attempt) {
      MPI_Iprobe(source, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
      if (arrived != 0) return status;
    }
  }
}

class RemoteDesk final : public Desk {
 public:
  std::int64_t take() override {
    const std::lock_guard lock(talking_);
    MPI_Send(nullptr, 0, MPI_CHAR, kKeeper, kWantFit, MPI_COMM_WORLD);
    await_message(kKeeper);
    std::int64_t fit = 0;
    MPI_Recv(&fit, 1, MPI_INT64_T, kKeeper, kFit, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return fit;
  }

  void add(const char* record) override {
    const std::lock_guard lock(talking_);
    const auto length = static_cast<int>(std::string_view(record).size() + 1);
    MPI_Send(record, length, MPI_CHAR, kKeeper, kRecord, MPI_COMM_WORLD);
  }

 private:
  std::mutex talking_;
};

void serve(Desk& desk, int client_count) {
  std::vector<char> record(KNELL_RECORD_SIZE);
  while (client_count > 0) {
    const MPI_Status message = await_message(MPI_ANY_SOURCE);
    MPI_Recv(record.data(), KNELL_RECORD_SIZE, MPI_CHAR, message.MPI_SOURCE, message.MPI_TAG,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (message.MPI_TAG == kWantFit) {
      const std::int64_t fit = desk.take();
      MPI_Send(&fit, 1, MPI_INT64_T, message.MPI_SOURCE, kFit, MPI_COMM_WORLD);
    } else if (message.MPI_TAG == kRecord) {
      desk.add(record.data());
    } else {
      --client_count;
    }
  }
}

/// What all ranks must agree on.
using Identity = std::array<std::uint64_t, 3>;

Identity identity_of(const knell_study* study, const CampaignArguments& arguments) {
  std::int64_t fit_count = 0;
  std::uint64_t fingerprint = 0;
  call(knell_study_get_info, study, &fit_count, &fingerprint);
  return {fingerprint, static_cast<std::uint64_t>(arguments.shard),
          static_cast<std::uint64_t>(arguments.shard_count)};
}

/// The others wait until the study is read and the journal open, so bad input is reported once.
void run_keeper(const CampaignArguments& arguments, int rank_count) {
  const auto study = read_study(arguments);
  {
    JournalDesk desk(study.get(), arguments);
    Identity identity = identity_of(study.get(), arguments);
    MPI_Bcast(identity.data(), identity.size(), MPI_UINT64_T, kKeeper, MPI_COMM_WORLD);
    const std::jthread server([&] { or_abort([&] { serve(desk, rank_count - 1); }); });
    or_abort([&] { run_fits(study.get(), arguments.threads, desk); });
  }
  collect(study.get(), arguments);
}

void run_client(const CampaignArguments& arguments, int rank) {
  Identity keepers = {};
  MPI_Bcast(keepers.data(), keepers.size(), MPI_UINT64_T, kKeeper, MPI_COMM_WORLD);
  const auto study = read_study(arguments);
  if (identity_of(study.get(), arguments) != keepers) {
    throw Failure(kExitBadInput,
                  "rank " + std::to_string(rank) +
                      " has another study, other inputs or another shard than rank 0");
  }
  RemoteDesk desk;
  run_fits(study.get(), arguments.threads, desk);
  MPI_Send(nullptr, 0, MPI_CHAR, kKeeper, kLeaving, MPI_COMM_WORLD);
}

/// Takes the words that `become_rank` passes.
void run_rank(const std::vector<std::string>& words, int thread_support) {
  if (words.size() != 7) {
    throw Failure(kExitBadInput, "this is a part of the command; run 'mpirun knell campaign'");
  }
  const CampaignArguments arguments = {.study_path = words[0],
                                       .folder = words[1],
                                       .input_folder = words[2],
                                       .threads = std::max(1LL, std::stoll(words[3])),
                                       .shard = std::stoll(words[4]),
                                       .shard_count = std::stoll(words[5])};
  int rank = 0;
  int rank_count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  if (rank_count != std::stoll(words[6])) {
    throw Failure(kExitBadInput, words[6] +
                                     " copies were started, but MPI does not join them; use "
                                     "the mpirun of the MPI that knell was built with");
  }
  if (thread_support < MPI_THREAD_SERIALIZED) {
    throw Failure(kExitFailure, "this MPI does not support threads; use --shard");
  }
  rank == kKeeper ? run_keeper(arguments, rank_count) : run_client(arguments, rank);
}

}  // namespace
}  // namespace knell::cli

int main(int argc, char** argv) {
  knell::cli::spare_address_space();
  int thread_support = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &thread_support);
  knell::cli::or_abort([&] { knell::cli::run_rank({argv + 1, argv + argc}, thread_support); });
  MPI_Finalize();
}
