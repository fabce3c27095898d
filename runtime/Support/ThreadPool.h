//===- ThreadPool.h - Threads that wait to share a job ----------*- C++ -*-===//
//
// Each member of a job starts with its own stretch of the items, so the next
// job of that size finds its data in the same caches. One that is done takes
// items from the end of others' stretches. A job thus waits neither for uneven
// items nor for a thread that sleeps or has no core.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_SUPPORT_THREADPOOL_H
#define ACCC_RUNTIME_SUPPORT_THREADPOOL_H

#include "Support/Span.h"

#include <atomic>
#include <chrono>
#include <memory>
#include <pthread.h>

namespace accc::runtime {

/// Its threads never end, so it must never be destroyed.
class ThreadPool {
public:
  /// It must not throw.
  struct Job {
    void (*Run)(const Int *Arguments, Int Item);
    const Int *Arguments;
  };

  /// An idle thread looks out for the next job for \p Patience, and then
  /// sleeps.
  ThreadPool(int MostMembers, std::chrono::microseconds Patience);

  /// Runs \p Work for each of \p Items, on this thread and up to \p Members - 1
  /// others. While another job has the pool, this thread works alone.
  void run(Job Work, Span Items, int Members);

  template <typename Function>
  void forEach(Int Count, int Members, const Function &Action) {
    run({[](const Int *Self, Int Item) {
           (*reinterpret_cast<const Function *>(Self))(Item);
         },
         reinterpret_cast<const Int *>(&Action)},
        {0, Count}, Members);
  }

  /// For a thread that is leaving its job, if it has one, by a jump: drops the
  /// items that nobody has taken, and waits for the others.
  void abandon();

  /// Starts threads ahead of the first job.
  void prepare(int Members);

private:
  /// A member's stretch, in a cache line of its own.
  struct alignas(128) Share {
    /// The first and the end of the items that nobody has taken, in its halves.
    std::atomic<std::uint64_t> Untaken = 0;
    std::atomic<std::uint32_t> Unfinished = 0;
    std::atomic<bool> IsAsleep = false;
    /// Its thread may be running items, of any share.
    std::atomic<bool> IsBusy = false;
    /// Valid for whoever has taken items, until it counts them as finished.
    Job Work = {};
    Int FirstItem = 0;
    ThreadPool *Pool = nullptr;

    bool isEmpty() const {
      std::uint64_t Left = Untaken;
      return std::uint32_t(Left) == Left >> 32;
    }
    /// Runs some items. Returns false if none was left.
    bool take(bool FromEnd);
  };

  bool acquire();
  void grow(int Members);
  void share(Job Work, Span Items, int Members);
  void await(int Members);
  void help(int Member, int Members);
  [[noreturn]] void serve(int Member);
  void sleep(Share &Own);

  const int MostMembers;
  const std::chrono::microseconds Patience;
  const std::unique_ptr<Share[]> Shares;
  /// Those of the job that is running. Idle threads look at it now and then.
  alignas(128) std::atomic<int> Running = 0;
  /// The word that threads sleep on.
  std::atomic<std::uint32_t> Wakings = 0;
  alignas(128) std::atomic<pthread_t> Owner = 0;
  /// With the caller. They belong to whoever has taken the pool.
  int Threads = 1;
  bool CanGrow = true;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_THREADPOOL_H
