//===- RequestDesk.cpp - The thread that serves requests ------------------===//

#include "Residency/RequestDesk.h"
#include "Guard/Faults.h"
#include "Support/MemoryWindow.h"
#include "Support/Stack.h"
#include "Support/Threads.h"

#include <cerrno>
#include <climits>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace accc::runtime {

struct RequestDesk::Letter {
  Request Wanted = {Request::Read};
  CallChain From;
  bool HasTurn = false;
  Letter *Next = nullptr;
  /// Never freed, since the program stops with it.
  const Fault *Failure = nullptr;
  std::atomic<std::uint32_t> IsAnswered = 0;
};

namespace {

RequestDesk *Instance = nullptr;
thread_local int TurnsHeld = 0;
thread_local bool IsAtDesk = false;

/// Returns false if \p Patience has run out.
bool sleepWhile(std::atomic<std::uint32_t> &Word, std::uint32_t Value,
                const timespec *Patience = nullptr) {
  // Waking a thread costs more than serving a fault, and a time loop's next one
  // comes soon.
  using Clock = std::chrono::steady_clock;
  for (auto End = Clock::now() + std::chrono::microseconds(500);
       Word == Value && Clock::now() < End;)
    sched_yield();
  while (Word == Value)
    if (syscall(SYS_futex, &Word, FUTEX_WAIT_PRIVATE, Value, Patience) != 0 &&
        errno == ETIMEDOUT)
      return false;
  return true;
}

void wakeAll(std::atomic<std::uint32_t> *Word) {
  syscall(SYS_futex, Word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

} // namespace

RequestDesk *RequestDesk::open(Handler Serve) {
  std::promise<bool> Works;
  std::future<bool> Answer = Works.get_future();
  std::unique_ptr<RequestDesk> New(new RequestDesk(std::move(Serve)));
  try {
    MakingHelpers Meanwhile;
    std::thread([Desk = New.get(), Works = std::move(Works)]() mutable {
      bool HasWindow = openMemoryWindow();
      Works.set_value(HasWindow);
      if (HasWindow)
        withStack(StackForCommands, [&] { Desk->run(); });
    }).detach();
  } catch (const std::system_error &) {
    return nullptr;
  }
  if (!Answer.get())
    return nullptr;
  Instance = New.release();
  RequestServer = post;
  return Instance;
}

void RequestDesk::post(const Request &Wanted) {
  if (IsAtDesk)
    return;
  int Errno = errno;
  AllSignalsHeld Meanwhile;
  // One that goes unanswered must outlive this call. Threads may crash at once.
  constinit static Letter AfterCrash;
  constinit static std::atomic<bool> HasCrashed = false;
  constexpr timespec Patience = {.tv_sec = 30, .tv_nsec = 0};
  Letter Own;
  Letter &Sent = Wanted.MayGoUnanswered ? AfterCrash : Own;
  if (!Wanted.MayGoUnanswered || !HasCrashed.exchange(true)) {
    Sent.Wanted = Wanted;
    if (!Wanted.Where && !Wanted.MayGoUnanswered)
      Sent.From = CallChain::ofProgram();
    Sent.HasTurn = TurnsHeld > 0;
    Instance->Waiting += !Sent.HasTurn;
    for (Sent.Next = Instance->Inbox;
         !Instance->Inbox.compare_exchange_weak(Sent.Next, &Sent);) {
    }
    Instance->wake();
  }
  // A callback for the loss of a device goes on until it needs the lost data.
  bool MayFail = Wanted.MayGoUnanswered ||
                 (Wanted.What == Request::SwitchOff && isStopping());
  if (sleepWhile(Sent.IsAnswered, 0,
                 Wanted.MayGoUnanswered ? &Patience : nullptr) &&
      Sent.Failure && !MayFail)
    stop(Wanted.Where ? *Wanted.Where : Location(), *Sent.Failure);
  errno = Errno;
}

void RequestDesk::wake() {
  ++Wakings;
  wakeAll(&Wakings);
}

void RequestDesk::lock() {
  if (TurnsHeld++ > 0)
    return;
  std::unique_lock Lock(Mutex);
  TurnEnded.wait(Lock, [&] { return !IsTaken && Waiting == 0; });
  IsTaken = true;
}

void RequestDesk::unlock() {
  if (--TurnsHeld > 0)
    return;
  {
    std::lock_guard Lock(Mutex);
    IsTaken = false;
  }
  TurnEnded.notify_all();
  if (Waiting > 0)
    wake();
}

bool RequestDesk::hasTurn() const { return TurnsHeld > 0; }

void RequestDesk::abandonTurn() {
  TurnsHeld = 1;
  unlock();
}

bool RequestDesk::tryToTakeTurn() {
  std::lock_guard Lock(Mutex);
  if (std::exchange(IsTaken, true))
    return false;
  ++TurnsHeld;
  return true;
}

void RequestDesk::answer(Letter &Posted) {
  try {
    Serve(Posted.Wanted, Posted.From);
  } catch (const std::exception &Error) {
    Posted.Failure = new Fault(asFault(Error));
  }
  Waiting -= !Posted.HasTurn;
  // The letter may be gone as soon as this is seen.
  std::atomic<std::uint32_t> *Word = &Posted.IsAnswered;
  *Word = 1;
  wakeAll(Word);
}

void RequestDesk::run() {
  IsAtDesk = true;
  std::vector<Letter *> Deferred;
  for (;;) {
    std::uint32_t Seen = Wakings;
    for (Letter *Next = Inbox.exchange(nullptr); Next;) {
      Letter &Posted = *std::exchange(Next, Next->Next);
      Posted.HasTurn ? answer(Posted) : Deferred.push_back(&Posted);
    }
    if (!Deferred.empty() && tryToTakeTurn()) {
      for (Letter *Posted : std::exchange(Deferred, {}))
        answer(*Posted);
      unlock();
    }
    sleepWhile(Wakings, Seen);
  }
}

} // namespace accc::runtime
