#include "campaign.hpp"

#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <vector>

namespace knell::cli {
namespace {

/// -1 unless all of `text` is a whole number.
std::int64_t count_in(std::string_view text) {
  std::int64_t count = -1;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, count).ptr == end ? count : -1;
}

/// How many copies of this command were started to share its work.
std::int64_t rank_count(const CampaignArguments& arguments) {
  if (const char* size = std::getenv("OMPI_COMM_WORLD_SIZE")) return count_in(size);
  // Slurm's tasks may be independent, each with a shard of its own, or be an interactive shell.
  if (arguments.shard_count > 1 || std::getenv("SLURM_PTY_PORT") != nullptr) return 1;
  for (const char* name : {"PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* size = std::getenv(name)) return count_in(size);
  }
  return 1;
}

/// Replaces this process with knell-mpi, which lies beside it.
[[noreturn]] void become_rank(const CampaignArguments& arguments, std::int64_t ranks) {
  if (KNELL_HAS_MPI == 0) {
    throw Failure(kExitBadInput,
                  "this knell was built without MPI, so its " + std::to_string(ranks) +
                      " ranks would all run the same fits; build it with -Dmpi=enabled, or start "
                      "separate jobs with --shard");
  }
  std::vector<std::string> words = {
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("knell-mpi"),
      arguments.study_path, arguments.folder, arguments.input_folder};
  for (const auto count : {arguments.threads, arguments.shard, arguments.shard_count, ranks}) {
    words.push_back(std::to_string(count));
  }
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  execv(pointers[0], pointers.data());
  throw Failure(kExitFailure,
                "cannot start " + words[0] + ": " + std::generic_category().message(errno));
}

}  // namespace

void CampaignArguments::set_shard(const std::string& text) {
  const size_t slash = text.find('/');
  shard = count_in(text.substr(0, slash));
  shard_count = slash == std::string::npos ? -1 : count_in(text.substr(slash + 1));
  if (shard < 0 || shard_count < 1 || shard > shard_count) {
    throw Failure(kExitBadInput,
                  "--shard is '" + text + "'; expected I/N, such as 3/8, with I from 0 to N");
  }
  shard %= shard_count;
}

void campaign(CampaignArguments arguments) {
  if (arguments.folder.empty()) {
    arguments.folder = std::filesystem::path(arguments.study_path).stem().string() + "-results";
  }
  // A rank's affinity mask may be shared with other ranks.
  if (arguments.threads == 0 && std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr) {
    arguments.threads = 1;
  }
  const std::int64_t ranks = rank_count(arguments);
  if (ranks > 1 && !arguments.collects) become_rank(arguments, ranks);
  const auto study = read_study(arguments);
  if (!arguments.collects) {
    // A bad count is refused before the folder is made.
    make(knell_pool_free, knell_pool_create, arguments.threads);
    JournalDesk desk(study.get(), arguments);
    run_fits(study.get(), arguments.threads, desk);
  }
  collect(study.get(), arguments);
}

}  // namespace knell::cli
