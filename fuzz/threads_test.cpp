// Every way that knell uses threads or lets them share a handle, on problems small enough for TSan.

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <thread>

#include "fuzz/samples.hpp"

namespace knell::fuzz {
namespace {

constexpr int kThreadCount = 3;

/// Runs `body` on several threads at once, and expects the same from each.
template <class Body>
auto agreed_by_threads(Body body) {
  std::array<decltype(body()), kThreadCount> results;
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (auto& result : results) threads.emplace_back([&] { result = body(); });
  threads.clear();
  for (const auto& result : results) EXPECT_TRUE(result == results[0]);
  return results[0];
}

Doubles draws_of(const knell_sampler* sampler) {
  const auto summary = get<knell_summary>(knell_sampler_get_summary, sampler);
  Doubles draws(summary.draw_count * summary.column_count);
  attempt(knell_sampler_get_draws, sampler, draws.data(), draws.size());
  return draws;
}

class Threads : public ::testing::Test {
 protected:
  Threads() { write_sample_files(); }

  InScratchFolder folder_;
  Owned<knell_pool> pool_ = make<knell_pool>(knell_pool_create, kThreadCount);
};

TEST_F(Threads, TakeTurnsAtOnePool) {
  const auto fill = [&] {
    Doubles cells(100);
    const knell_task_function add = [](int64_t i, void* to) { ++static_cast<double*>(to)[i]; };
    for (int round = 0; round < 50; ++round) {
      call(knell_pool_run, pool_.get(), cells.size(), add, cells.data());
    }
    return cells;
  };
  EXPECT_EQ(agreed_by_threads(fill), Doubles(100, 50));
}

TEST_F(Threads, RunEachKindOfFitAndThenShareIt) {
  for (int kind = 0; kind < kFitCount; ++kind) {
    const auto fit = static_cast<Fit>(kind);
    const Owned<knell_sampler> sampler = new_sampler(fit, pool_.get());
    ASSERT_TRUE(take_steps(sampler.get(), fit, 10'000));
    const auto [draws, checkpoint] = agreed_by_threads([&] {
      knell_hypothesis hypothesis;
      attempt(knell_postmerger_get_hypothesis, sampler.get(), 0, 1, &hypothesis);
      return std::pair(draws_of(sampler.get()), saved(knell_sampler_save, sampler.get()));
    });
    EXPECT_GE(draws.size(), 64);
  }
}

TEST_F(Threads, ShareACaseForItsLikelihoodAndItsFits) {
  for (const auto& [path, point] :
       {std::pair("postmerger.toml", remnant()), std::pair("mbhb.toml", black_holes())}) {
    const auto analysis = make<knell_case>(knell_case_read, path);
    const Doubles points = repeated(point, 200);
    agreed_by_threads([&] {
      Doubles values(200);
      for (const knell_pool* pool : {pool_.get(), static_cast<knell_pool*>(nullptr)}) {
        call(knell_case_evaluate, analysis.get(), points.data(), points.size(), values.data(),
             values.size(), pool);
      }
      const auto fit =
          make<knell_sampler>(knell_case_create_sampler, analysis.get(), nullptr, pool_.get());
      call(knell_sampler_step, fit.get());
      return std::pair(values, saved(knell_sampler_save, fit.get()));
    });
  }
}

TEST_F(Threads, CancelAFitFromOutsideFreeItsPoolAndResumeItElsewhere) {
  struct Flags {
    std::atomic<bool> has_started, must_stop;
  } flags;
  const knell_progress_function wait = [](const knell_progress*, void* context) -> int32_t {
    auto& [has_started, must_stop] = *static_cast<Flags*>(context);
    has_started = true;
    has_started.notify_one();
    must_stop.wait(false);
    return 1;
  };
  const Owned<knell_sampler> sampler = new_sampler(Fit::kPostmerger, pool_.get());
  std::jthread worker([&] {
    EXPECT_EQ(knell_sampler_run(sampler.get(), nullptr, wait, &flags, nullptr), KNELL_CANCELLED);
  });
  pool_.reset();
  flags.has_started.wait(false);
  flags.must_stop = true;
  flags.must_stop.notify_one();
  worker.join();
  ASSERT_TRUE(take_steps(sampler.get(), Fit::kPostmerger, 10'000));
  EXPECT_EQ(draws_of(sampler.get()),
            draws_of(sampler_at(Fit::kPostmerger, KNELL_PHASE_FINISHED).get()));
}

TEST_F(Threads, TrainAFlowAndShareIt) {
  knell_training_options options = tiny_training();
  options.batch_size *= 2;
  const Doubles pairs = noise(2000, 1);
  const auto trainer =
      make<knell_trainer>(knell_trainer_create, pairs.data(), pairs.size(), pairs.data(),
                          pairs.size(), pairs.size(), &options, pool_.get());
  call(knell_trainer_step, trainer.get());
  const auto flow = make<knell_flow>(knell_trainer_create_flow, trainer.get());
  agreed_by_threads([&] {
    Doubles draws(600);
    call(knell_flow_draw, flow.get(), pairs.data(), 1, 1, draws.data(), draws.size(), pool_.get());
    return draws;
  });
}

TEST_F(Threads, SimulateExamplesOfBlackHoles) {
  const knell_training_options options = tiny_training();
  const auto analysis = make<knell_case>(knell_case_read, "mbhb.toml");
  EXPECT_TRUE(
      try_make<knell_trainer>(knell_case_create_trainer, analysis.get(), &options, pool_.get()));
}

TEST_F(Threads, SumAForegroundAndShareIt) {
  const knell_observatory observatory = taiji();
  const knell_foreground_options options = short_foreground();
  const auto foreground = make<knell_foreground>(knell_foreground_create, &observatory, &options);
  call(knell_foreground_add_population, foreground.get(), 1, 20'000, pool_.get());
  call(knell_foreground_finish, foreground.get(), pool_.get());
  const knell_tdi_layout layout = short_spectrum();
  const Doubles none(4 * kSpaceBinCount);
  const auto inject = [&] {
    Doubles data = none;
    call(knell_foreground_inject, foreground.get(), &observatory, &layout, data.data(),
         data.size());
    return data;
  };
  EXPECT_NE(agreed_by_threads(inject), none);
}

TEST_F(Threads, MakeAndWriteResultsInEachFormat) {
  const auto analysis = make<knell_case>(knell_case_read, "postmerger.toml");
  const auto fit = sampler_at(Fit::kPostmerger, KNELL_PHASE_FINISHED);
  agreed_by_threads([&] {
    const auto result =
        make<knell_result>(knell_result_create, analysis.get(), fit.get(), 1.0, pool_.get());
    for (const char* path : {"out/result.json", "out/result.h5", "out/result.dat"}) {
      call(knell_result_write, result.get(), path, pool_.get());
    }
    return std::string(get<const char*>(knell_result_describe, result.get()));
  });
}

TEST_F(Threads, ShareACampaignsStudyAndJournal) {
  const auto study = make<knell_study>(knell_study_read, "study.toml", nullptr);
  const auto journal = make<knell_journal>(knell_journal_open, study.get(), "out", 0, 1);
  agreed_by_threads([&] {
    std::string record(KNELL_RECORD_SIZE, '\0');
    for (int64_t fit = 0; (fit = get<int64_t>(knell_journal_take, journal.get())) >= 0;) {
      call(knell_study_run_fit, study.get(), fit, record.data(), record.size());
      call(knell_journal_add, journal.get(), record.c_str());
    }
    return true;
  });
  int64_t done = 0;
  EXPECT_EQ(get<int64_t>(knell_journal_get_progress, journal.get(), &done), 4);
  EXPECT_EQ(done, 4);
}

}  // namespace
}  // namespace knell::fuzz
