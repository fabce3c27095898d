//===- ThreadPool.cpp - Threads that wait to share a job ------------------===//

#include "Support/ThreadPool.h"
#include "Support/Cores.h"
#include "Support/Modules.h"
#include "Support/Stack.h"
#include "Support/Threads.h"

#include <climits>
#include <linux/futex.h>
#include <span>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>
#include <utility>

// In programs that are built with ThreadSanitizer, which cannot see our
// atomics.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __tsan_acquire(void *);
extern "C" [[gnu::weak]] void __tsan_release(void *);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace accc::runtime {

using namespace std::chrono_literals;

namespace {

/// So that members which finish about together leave each other's data alone.
constexpr auto WaitBeforeHelping = 4us;

void noteAcquire(void *Word) {
  if (__tsan_acquire)
    __tsan_acquire(Word);
}

void noteRelease(void *Word) {
  if (__tsan_release)
    __tsan_release(Word);
}

/// Spins at first, and then lets any other thread have the core.
class Waiting {
public:
  /// Returns about how long it has waited.
  std::chrono::nanoseconds pause() {
    constexpr unsigned SpinsPerLook = 32;
    constexpr auto LongestSpin = 20us;
    if (Waited > LongestSpin)
      std::this_thread::yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
    if (++Spins % SpinsPerLook == 0 || Waited > LongestSpin) {
      auto Now = std::chrono::steady_clock::now();
      if (Spins == SpinsPerLook)
        Start = Now;
      Waited = Now - Start;
    }
    return Waited;
  }

private:
  unsigned Spins = 0;
  std::chrono::steady_clock::time_point Start;
  std::chrono::nanoseconds Waited{};
};

constexpr std::uint64_t pack(std::uint32_t First, std::uint32_t End) {
  return std::uint64_t{End} << 32 | First;
}

} // namespace

ThreadPool::ThreadPool(int MostMembers, std::chrono::microseconds Patience)
    : MostMembers(MostMembers), Patience(Patience),
      Shares(new Share[MostMembers]) {}

bool ThreadPool::Share::take(bool FromEnd) {
  // Later takes are smaller, so that members end together.
  constexpr std::uint32_t Parts = 8;
  std::uint64_t Seen = Untaken.load(std::memory_order_relaxed);
  for (;;) {
    std::uint32_t First = Seen, End = Seen >> 32;
    if (First == End)
      return false;
    std::uint32_t Count = std::max((End - First) / Parts, 1U);
    if (!Untaken.compare_exchange_weak(
            Seen, FromEnd ? pack(First, End - Count) : pack(First + Count, End),
            std::memory_order_acq_rel, std::memory_order_relaxed))
      continue;
    noteAcquire(&Untaken);
    Int Item = FirstItem + (FromEnd ? End - Count : First);
    for (Int Last = Item + Count; Item < Last; ++Item)
      Work.Run(Work.Arguments, Item);
    noteRelease(&Unfinished);
    Unfinished.fetch_sub(Count, std::memory_order_release);
    return true;
  }
}

void ThreadPool::run(Job Work, Span Items, int Members) {
  for (; !Items.empty(); ++Items.Begin) {
    if (Members > 1 && Items.size() > 1 && acquire()) {
      for (Span Piece : piecesOf(Items, UINT32_MAX))
        share(Work, Piece, int(std::min<Int>(Members, Piece.size())));
      Owner.store(0, std::memory_order_release);
      return;
    }
    Work.Run(Work.Arguments, Items.Begin);
  }
}

void ThreadPool::prepare(int Members) {
  if (!acquire())
    return;
  grow(Members);
  Owner = 0;
}

bool ThreadPool::acquire() {
  pthread_t Nobody = 0;
  return !Owner.load(std::memory_order_relaxed) &&
         Owner.compare_exchange_strong(Nobody, pthread_self(),
                                       std::memory_order_acquire);
}

void ThreadPool::abandon() {
  if (Owner != pthread_self())
    return;
  for (Share &Each : std::span(Shares.get(), MostMembers))
    Each.Untaken = 0;
  for (Share &Each : std::span(Shares.get(), MostMembers)) {
    for (Waiting Idle; Each.IsBusy;)
      Idle.pause();
    noteAcquire(&Each.Unfinished);
  }
  Running = 0;
  Owner = 0;
}

void ThreadPool::grow(int Members) {
  Members = std::min(Members, MostMembers);
  if (Threads >= Members || !CanGrow)
    return;
  auto Start = [](void *Argument) -> void * {
    auto *Own = static_cast<Share *>(Argument);
    Own->Pool->serve(int(Own - Own->Pool->Shares.get()));
  };
  MakingHelpers Meanwhile;
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  // The C library takes thread-local data out of the stack.
  pthread_attr_setstacksize(&Attributes, UsualStack + threadLocalBytes());
  pthread_attr_setdetachstate(&Attributes, PTHREAD_CREATE_DETACHED);
  // If no more can be made, those that there are do the job.
  while (CanGrow && Threads < Members) {
    pthread_t New;
    Shares[Threads].Pool = this;
    CanGrow = pthread_create(&New, &Attributes, Start, &Shares[Threads]) == 0;
    Threads += CanGrow;
  }
  pthread_attr_destroy(&Attributes);
}

void ThreadPool::share(Job Work, Span Items, int Members) {
  grow(Members);
  Members = std::min(Members, Threads);
  for (int Member = Members - 1; Member >= 0; --Member) {
    Share &Each = Shares[Member];
    Int First = Items.size() * Member / Members,
        End = Items.size() * (Member + 1) / Members;
    Each.Work = Work;
    Each.FirstItem = Items.Begin;
    Each.Unfinished.store(End - First, std::memory_order_relaxed);
    noteRelease(&Each.Untaken);
    Each.Untaken.store(pack(First, End), std::memory_order_release);
  }
  // This also orders those stores before the look for sleepers.
  Running = Members;
  if (std::any_of(&Shares[1], &Shares[Members],
                  [](const Share &Each) { return Each.IsAsleep.load(); })) {
    ++Wakings;
    syscall(SYS_futex, &Wakings, FUTEX_WAKE_PRIVATE, INT_MAX);
  }
  while (Shares[0].take(false))
    ;
  await(Members);
  Running.store(0, std::memory_order_relaxed);
}

void ThreadPool::await(int Members) {
  // A nap then adds little to the wait.
  constexpr auto WaitBeforeNaps = 5ms;
  constexpr int WaitPerNap = 100;
  Waiting Idle;
  bool HasHelped = false;
  for (int Member = 0; Member < Members; ++Member) {
    while (Shares[Member].Unfinished.load(std::memory_order_acquire)) {
      std::chrono::nanoseconds Waited = Idle.pause();
      if (Waited > WaitBeforeHelping && !std::exchange(HasHelped, true)) {
        help(0, Members);
        Idle = {};
      } else if (Waited > WaitBeforeNaps) {
        std::this_thread::sleep_for(Waited / WaitPerNap);
      }
    }
    noteAcquire(&Shares[Member].Unfinished);
  }
}

void ThreadPool::help(int Member, int Members) {
  // Between jobs, the next one's shares are being handed out. Items of its own
  // mean that it has begun.
  for (int Step = 1; Step < Members; ++Step)
    while (Running.load(std::memory_order_acquire) &&
           Shares[Member].isEmpty() &&
           Shares[(Member + Step) % Members].take(true))
      ;
}

void ThreadPool::serve(int Member) {
  useAllCores();
  Share &Own = Shares[Member];
  auto Work = [&](auto Action) {
    Own.IsBusy = true;
    Action();
    Own.IsBusy.store(false, std::memory_order_release);
  };
  Waiting Idle;
  for (bool HasHelped = true;;) {
    if (!Own.isEmpty()) {
      Work([&] {
        while (Own.take(false))
          ;
      });
      Idle = {};
      HasHelped = false;
      continue;
    }
    std::chrono::nanoseconds Waited = Idle.pause();
    if (Waited > WaitBeforeHelping && !std::exchange(HasHelped, true)) {
      if (int Members = Running.load(std::memory_order_relaxed);
          Member < Members)
        Work([&] { help(Member, Members); });
      Idle = {};
    } else if (Waited > Patience && HasHelped) {
      sleep(Own);
      Idle = {};
      HasHelped = false;
    }
  }
}

void ThreadPool::sleep(Share &Own) {
  std::uint32_t Seen = Wakings;
  Own.IsAsleep = true;
  if (Own.isEmpty())
    syscall(SYS_futex, &Wakings, FUTEX_WAIT_PRIVATE, Seen, nullptr);
  Own.IsAsleep = false;
}

} // namespace accc::runtime
