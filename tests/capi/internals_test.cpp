#include <gtest/gtest.h>
#include <sched.h>

#include <cstring>
#include <latch>

#include "capi/boundary.hpp"
#include "capi/checkpoint.hpp"
#include "capi/thread_pool.hpp"

namespace knell::capi {
namespace {

TEST(ThreadPool, RunsEachTaskOnceAndNoTwoAtATimeOnOneWorker) {
  ThreadPool pool(5);
  std::array<std::atomic<int>, 5> busy = {};
  for (size_t region = 0; region < 3000; ++region) {
    std::vector<int> runs(region % 23);
    pool.run(runs.size(), [&](size_t task, size_t worker) {
      EXPECT_EQ(++busy.at(worker), 1);
      ++runs.at(task);
      --busy.at(worker);
    });
    ASSERT_EQ(runs, std::vector<int>(runs.size(), 1));
  }
}

TEST(ThreadPool, WakesAllItsSleepingWorkers) {
  ThreadPool pool(4);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  // No task can end until all four have begun.
  std::latch all_running(4);
  std::atomic<size_t> workers_seen = 0;
  pool.run(4, [&](size_t, size_t worker) {
    workers_seen |= size_t{1} << worker;
    all_running.arrive_and_wait();
  });
  EXPECT_EQ(workers_seen, 0b1111);
}

TEST(ThreadPool, CountsTheCoresOfTheAffinityMask) {
  std::jthread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(available_cores(), 1);
  }).join();
}

TEST(Checkpoint, OneWithOtherSectionsIsRefusedAndChangesNothing) {
  std::array<double, 2> values = {1, 2};
  const char* second_name = "second";
  const auto state = [&](StateVisitor visit) {
    visit("first", bytes_of(absl::MakeSpan(values).first(1)));
    visit(second_name, bytes_of(absl::MakeSpan(values).last(1)));
  };
  std::vector<std::byte> bytes(checkpoint_size(state));
  save_checkpoint(state, {}, absl::MakeSpan(bytes));
  values = {3, 4};
  second_name = "latter";
  EXPECT_THROW(load_checkpoint(state, {}, bytes), Failure);
  EXPECT_EQ(values, (std::array<double, 2>{3, 4}));
  second_name = "second";
  load_checkpoint(state, {}, bytes);
  EXPECT_EQ(values, (std::array<double, 2>{1, 2}));
}

TEST(Checkpoint, ItsFormatDecidesAndNotTheVersionThatWroteIt) {
  double value = 1;
  const auto state = [&](StateVisitor visit) { visit("value", bytes_of(Span<double>(&value, 1))); };
  std::vector<std::uint64_t> words(divide_rounding_up(checkpoint_size(state), 8));
  const Span<std::byte> bytes = bytes_of(absl::MakeSpan(words)).first(checkpoint_size(state));
  save_checkpoint(state, {}, bytes);
  const auto load_with = [&](size_t word, std::uint64_t stamp) {
    words[word] = stamp;
    const std::uint64_t checksum = hash_bytes(bytes.data(), bytes.size() - 8);
    std::memcpy(bytes.last(8).data(), &checksum, 8);
    value = 2;
    return guard(nullptr, [&] { load_checkpoint(state, {}, bytes); });
  };
  EXPECT_EQ(load_with(2, KNELL_VERSION - 1), KNELL_OK);
  EXPECT_EQ(value, 1);
  EXPECT_EQ(load_with(1, words[1] + 1), KNELL_INVALID_INPUT);
  EXPECT_EQ(value, 2);
}

TEST(Boundary, CutsALongMessageBetweenCharacters) {
  knell_error error;
  const std::string start(KNELL_MESSAGE_SIZE - 2, 'x');
  EXPECT_EQ(guard(&error, [&] { refuse(start, "Λ and more"); }), KNELL_INVALID_INPUT);
  EXPECT_EQ(error.message, start);
  EXPECT_EQ(guard(&error, [] { throw std::bad_alloc(); }), KNELL_OUT_OF_MEMORY);
  EXPECT_EQ(guard(nullptr, [] { throw 1; }), KNELL_INTERNAL_ERROR);
}

TEST(Text, SuggestsTheNearestName) {
  const auto suggests = [](std::string_view name, std::string_view nearest) {
    const std::string message = unknown_name(
        "key", name, {"duration", "minimum_frequency", "maximum_frequency", "window", "ra", "dec"});
    return message.find(concat("did you mean '", nearest, "'")) != std::string::npos;
  };
  EXPECT_TRUE(suggests("duraton", "duration"));
  EXPECT_TRUE(suggests("RA", "ra"));
  EXPECT_TRUE(suggests("min_freq", "minimum_frequency"));
  EXPECT_TRUE(suggests("maximum-frequency", "maximum_frequency"));
}

TEST(Text, NumbersReadBackExactly) {
  EXPECT_EQ(concat(-2.2250738585072014e-308, " ", 1187008882.4, " ", INT64_MIN),
            "-2.2250738585072014e-308 1187008882.4 -9223372036854775808");
}

}  // namespace
}  // namespace knell::capi
