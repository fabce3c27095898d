//===- Threads.cpp - Threads that are not the program's -------------------===//
//
// After pthread_exit from main, a process ends with its last thread. Helpers
// never end, so one more of them watches for the end of the program's own.
//
//===----------------------------------------------------------------------===//

#include "Support/Threads.h"
#include "Support/Messages.h"

#include <filesystem>
#include <fstream>
#include <set>
#include <sys/prctl.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace accc::runtime {

namespace {

constexpr const char *HelperName = "accc-helper";

/// Bit n - 1 stands for signal n, as in /proc.
using SignalBits = std::uint64_t;

constexpr SignalBits bitOf(int Signal) { return SignalBits{1} << (Signal - 1); }

/// All but the faults, which cannot wait. Linux never sends SIGSTKFLT, and with
/// it left out, the mask differs from any that a program would choose.
constexpr SignalBits HelperMask =
    ~(bitOf(SIGSEGV) | bitOf(SIGBUS) | bitOf(SIGFPE) | bitOf(SIGILL) |
      bitOf(SIGTRAP) | bitOf(SIGSYS) | bitOf(SIGSTKFLT) | bitOf(SIGKILL) |
      bitOf(SIGSTOP) | bitOf(__SIGRTMIN) | bitOf(__SIGRTMIN + 1));

struct Registry {
  std::mutex Mutex;
  /// Threads that appeared while a driver was setting up.
  std::set<pid_t> Newcomers;
  /// The threads that are making helpers now, and so look like them.
  int Makers = 0;
  bool HasHelpers = false;
  bool MainHasEnded = false;
  bool IsWatched = false;
};

/// A child of fork starts anew.
Registry *Threads = nullptr;
pthread_key_t MainsKey;

struct Status {
  std::string Name;
  bool IsAlive = false;
  bool IsTraced = false;
  /// Some sandboxes do not tell.
  SignalBits Blocked = ~SignalBits{0};
};

Status statusOf(pid_t Thread) {
  Status Result;
  std::ifstream File(concat("/proc/self/task/", Thread, "/status"));
  for (std::string Key, Value;
       std::getline(File, Key, '\t') && std::getline(File, Value);) {
    if (Key == "Name:")
      Result.Name = Value;
    else if (Key == "State:")
      Result.IsAlive = !Value.starts_with('Z') && !Value.starts_with('X');
    else if (Key == "TracerPid:")
      Result.IsTraced = Value != "0";
    else if (Key == "SigBlk:")
      Result.Blocked = std::strtoull(Value.c_str(), nullptr, 16);
  }
  return Result;
}

/// A driver may change the name of its thread, or the mask, or even both.
bool isHelper(pid_t Thread, const Status &Now) {
  return Now.Name == HelperName || Now.Blocked == HelperMask ||
         (Threads->Newcomers.contains(Thread) &&
          (Now.Blocked & HelperMask) == HelperMask &&
          Now.Name != statusOf(getpid()).Name);
}

/// But for \p Makers threads that are making some.
bool onlyHelpersAreLeft(int Makers) {
  std::lock_guard Lock(Threads->Mutex);
  std::vector<pid_t> All = listThreads();
  auto Counts = [](pid_t Thread) {
    Status Now = statusOf(Thread);
    return Now.IsAlive && !isHelper(Thread, Now);
  };
  // A thread may have made another just before it ended.
  return Threads->Makers == Makers && !All.empty() &&
         std::ranges::none_of(All, Counts) && All == listThreads();
}

void watchIfNeeded() {
  {
    std::lock_guard Lock(Threads->Mutex);
    if (!Threads->HasHelpers || !Threads->MainHasEnded ||
        std::exchange(Threads->IsWatched, true))
      return;
  }
  MakingHelpers Meanwhile;
  std::thread([] {
    while (!onlyHelpersAreLeft(0))
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    // The exit handlers are the program's, and so are their signals.
    sigset_t None;
    sigemptyset(&None);
    pthread_sigmask(SIG_SETMASK, &None, nullptr);
    std::exit(0);
  }).detach();
}

void noteMainsEnd(void *) {
  {
    std::lock_guard Lock(Threads->Mutex);
    Threads->MainHasEnded = true;
  }
  watchIfNeeded();
}

void startRegistry() {
  Threads = new Registry;
  if (gettid() == getpid())
    pthread_setspecific(MainsKey, Threads);
}

/// Ahead of the program's constructors, if the runtime is linked statically.
[[gnu::constructor(101)]] void awaitMainsEnd() {
  pthread_key_create(&MainsKey, noteMainsEnd);
  startRegistry();
  pthread_atfork(nullptr, nullptr, startRegistry);
}

} // namespace

MakingHelpers::MakingHelpers() {
  sigset_t Blocked;
  sigemptyset(&Blocked);
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (HelperMask & bitOf(Signal))
      sigaddset(&Blocked, Signal);
  std::lock_guard Lock(Threads->Mutex);
  ++Threads->Makers;
  Threads->HasHelpers = true;
  pthread_sigmask(SIG_SETMASK, &Blocked, &Mask);
  prctl(PR_GET_NAME, Name);
  prctl(PR_SET_NAME, HelperName);
}

MakingHelpers::~MakingHelpers() {
  prctl(PR_SET_NAME, Name);
  watchIfNeeded();
  pthread_sigmask(SIG_SETMASK, &Mask, nullptr);
  std::lock_guard Lock(Threads->Mutex);
  --Threads->Makers;
}

bool actsAsHelper() {
  Status Own = statusOf(gettid());
  return Own.Name == HelperName || Own.Blocked == HelperMask;
}

bool isOnlyThread() { return onlyHelpersAreLeft(1); }

bool hasNoOtherThread() {
  std::lock_guard Lock(Threads->Mutex);
  std::vector<pid_t> All = listThreads();
  return !All.empty() && std::ranges::all_of(All, [](pid_t Thread) {
    Status Now = statusOf(Thread);
    return Thread == gettid() || !Now.IsAlive || isHelper(Thread, Now);
  });
}

std::vector<pid_t> listThreads() {
  std::vector<pid_t> All;
  std::error_code Error;
  for (std::filesystem::directory_iterator Task("/proc/self/task", Error), End;
       !Error && Task != End; Task.increment(Error))
    All.push_back(std::stoi(Task->path().filename()));
  std::ranges::sort(All);
  return All;
}

bool isTraced() { return statusOf(getpid()).IsTraced; }

void noteDriversThreads(const std::vector<pid_t> &Earlier) {
  std::vector<pid_t> Now = listThreads();
  std::lock_guard Lock(Threads->Mutex);
  std::ranges::set_difference(
      Now, Earlier,
      std::inserter(Threads->Newcomers, Threads->Newcomers.end()));
}

} // namespace accc::runtime
