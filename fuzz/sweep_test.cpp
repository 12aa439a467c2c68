// Spoils one thing at a time, in every way that the fuzzers can: each argument of each function of
// knell.h, and each count in each kind of checkpoint.

#include <gtest/gtest.h>

#include <fstream>
#include <set>

#include "fuzz/api_host.hpp"
#include "fuzz/forgery.hpp"

namespace knell::fuzz {
namespace {

TEST(ApiSweep, HasEveryFunctionOfTheHeader) {
  std::set<std::string> declared, called;
  std::ifstream header(KNELL_HEADER);
  for (std::string line; std::getline(header, line);) {
    const auto [type, name] = cut(cut(line, '(').first, ' ');
    if (type == "knell_status" || type == "void") declared.emplace(name);
  }
  for (const ApiCall& api_call : api_calls()) called.emplace(cut(api_call.name, '/').first);
  for (const std::string& name : declared) {
    EXPECT_EQ(called.erase(name), 1) << name << " needs a line in fuzz/api_calls.cpp";
  }
  EXPECT_EQ(called, std::set<std::string>());
}

/// Returns how many variations each of the call's slots has.
std::vector<size_t> call_soundly(const ApiCall& api_call) {
  Host host;
  host.run(api_call, {});
  // The costliest calls are written to stop at their last check.
  const bool ends_as_meant = host.status == KNELL_OK || host.status == KNELL_CANCELLED ||
                             host.message.starts_with("hardly a source") ||
                             api_call.name == "knell_selftest_run";
  EXPECT_TRUE(ends_as_meant) << api_call.name << ": " << host.message;
  return host.spoiler.slots();
}

TEST(ApiSweep, EachFunctionTakesSoundArgumentsAndSurvivesAnyOneThatIsSpoilt) {
  for (const ApiCall& api_call : api_calls()) {
    const std::vector<size_t> slots = call_soundly(api_call);
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      for (size_t variation = 1; variation <= slots[slot]; ++variation) {
        Host host;
        host.run(api_call, {{slot, variation}});
        for (const std::string& fault : host.faults) {
          ADD_FAILURE() << api_call.name << " " << slot << ":" << variation << ": " << fault;
        }
      }
    }
  }
}

TEST(Selftest, GivesTheRecordedBytes) {
  std::string report(KNELL_MESSAGE_SIZE, '\0');
  knell_error error;
  const knell_status status = knell_selftest_run(1, report.data(), std::ssize(report), &error);
  if (std::string_view(error.message).find("needs FMA") != std::string::npos) GTEST_SKIP();
  EXPECT_EQ(status, KNELL_OK) << error.message << "\n" << report.c_str();
}

/// A fit's phase, and an edit of its checkpoint as Forgery reads it.
struct Edit {
  Fit fit;
  int64_t phase;
  const char* line;
};

bool resumes_after(const Edit& edit) {
  Forgery forgery(checkpoint_at(edit.fit, edit.phase));
  forgery.edit(edit.line);
  return resume(edit.fit, forgery.sealed());
}

TEST(CheckpointSweep, RefusesEachCountThatWouldOverrunOrNeverEnd) {
  const InScratchFolder folder;
  constexpr int64_t kPosterior = KNELL_PHASE_POSTERIOR, kFinished = KNELL_PHASE_FINISHED;
  for (const Edit& edit : std::initializer_list<Edit>{
           {Fit::kHost, kPosterior, "sampler.state 0 4"},
           {Fit::kHost, kPosterior, "sampler.state 7 -inf"},
           {Fit::kHost, kPosterior, "history.generations 0 18446744073709551615"},
           {Fit::kHost, kPosterior, "draws.counts 0 1000"},
           {Fit::kHost, kPosterior, "jumps.counts 0 65"},
           {Fit::kHost, kPosterior, "journal.counts 0 257"},
           {Fit::kHost, kPosterior, "whitening.order 0 3"},
           {Fit::kHost, kPosterior, "preconditioner.student_t 1 nan"},
           {Fit::kHost, kFinished, "draws.counts 0 1"},
           {Fit::kSubsets, kFinished, "postmerger.subsets 0 5"},
           {Fit::kBlackHoles, kPosterior, "fast_likelihood.state 11 1000000"},
           {Fit::kFlowOnly, kPosterior, "flow_draws.state 2 65"}}) {
    EXPECT_TRUE(resume(edit.fit, Forgery(checkpoint_at(edit.fit, edit.phase)).sealed()));
    EXPECT_FALSE(resumes_after(edit)) << edit.line;
  }
  Forgery training(trainer_checkpoint());
  EXPECT_TRUE(resume_training(training.sealed()));
  training.edit("trainer.progress 0 4");
  EXPECT_FALSE(resume_training(training.sealed()));
}

// Counts are in the short sections. `resume` aborts unless each call ends with a proper status.
TEST(CheckpointSweep, SurvivesAHugeValueForAnyCount) {
  const InScratchFolder folder;
  std::set<std::string> swept;
  for (int fit = 0; fit < kFitCount; ++fit) {
    const Forgery sound(checkpoint_at(static_cast<Fit>(fit), KNELL_PHASE_POSTERIOR));
    for (const Forgery::Section& section : sound.sections()) {
      if (section.word_count > 24 || !swept.insert(section.name).second) continue;
      for (size_t index = 0; index < section.word_count; ++index) {
        for (const std::uint64_t word : {UINT64_MAX, std::uint64_t{1} << 40}) {
          Forgery forgery = sound;
          forgery.set(section, index, word);
          resume(static_cast<Fit>(fit), forgery.sealed());
        }
      }
    }
  }
  EXPECT_TRUE(swept.contains("sampler.state") && swept.contains("flow_draws.state"));
}

}  // namespace
}  // namespace knell::fuzz
