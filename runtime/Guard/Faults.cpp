//===- Faults.cpp - The handler of faults on protected pages --------------===//

#include "Guard/Faults.h"
#include "Guard/Guard.h"
#include "Support/PageStates.h"

#include <cerrno>
#include <optional>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace accc::runtime {

namespace {

/// Guards the next two. Its holder takes no signal. It names the holder's
/// process, so that a child of fork can take it over.
constinit std::atomic<pid_t> Changing = 0;
constinit bool IsCatching = false;
struct sigaction ProgramsAction;

class ActionLock {
public:
  ActionLock() {
    while (Changing.exchange(getpid()) == getpid())
      sched_yield();
  }
  ActionLock(const ActionLock &) = delete;
  ~ActionLock() { Changing = 0; }

private:
  AllSignalsHeld Meanwhile;
};

void onFault(int, siginfo_t *Info, void *);

/// A library that was loaded since may have set an action of its own.
void stopCatching() {
  struct sigaction Now;
  if (std::exchange(IsCatching, false) &&
      sigaction(SIGSEGV, nullptr, &Now) == 0 && Now.sa_sigaction == onFault)
    sigaction(SIGSEGV, &ProgramsAction, nullptr);
}

/// Returns false if the fault is not for want of a device's data.
bool serve(Int Address) {
  // Another thread may have opened the page since the fault. So only a second
  // fault, with no page opened in between, shows what the page forbids.
  thread_local std::pair<Int, Int> Last;
  std::pair Now = {Address, countOpenings()};
  PageState State = stateOf(Address);
  auto [LastAddress, LastOpenings] = std::exchange(Last, Now);
  if (State >= PageState::OnBoth && !RequestServer)
    return false;
  if (State == PageState::OnDevice)
    ask({Request::Read, Span::at(Address, 1)});
  else if (State == PageState::OnBoth && Address == LastAddress)
    ask({Request::Write, Span::at(Address, 1)});
  return State >= PageState::OnBoth || Address != LastAddress ||
         LastOpenings != countOpenings();
}

/// The real mask, when the program last had SIGSEGV in it.
thread_local std::optional<std::uint64_t> BlockingMask;

/// Linux uses only the first word, and lets no mask have these two.
std::uint64_t bitsOf(sigset_t Mask) {
  sigdelset(&Mask, SIGKILL);
  sigdelset(&Mask, SIGSTOP);
  return Mask.__val[0];
}

void leaveToProgram(siginfo_t *Info, const ucontext_t &Context) {
  struct sigaction Action;
  changeFaultAction(nullptr, &Action);
  // The handler may read any data, and does so with SIGSEGV blocked.
  if (Action.sa_handler != SIG_DFL)
    switchOffAfterCrash();
  if (seemsToBlockFaults(Context.uc_sigmask) && Info->si_code > 0)
    Action.sa_handler = SIG_DFL;
  ActionLock Held;
  IsCatching = false;
  sigaction(SIGSEGV, &Action, nullptr);
  // One that was sent does not come again by itself.
  if (Info->si_code <= 0)
    syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), SIGSEGV, Info);
}

void onFault(int, siginfo_t *Info, void *Context) {
  int Errno = errno;
  if (Info->si_code != SEGV_ACCERR || !serve(toAddress(Info->si_addr)))
    leaveToProgram(Info, *static_cast<ucontext_t *>(Context));
  errno = Errno;
}

} // namespace

AllSignalsHeld::AllSignalsHeld() {
  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &Before);
}

void noteMask(const sigset_t &Real, bool SeemsToBlockFaults) {
  BlockingMask =
      SeemsToBlockFaults ? std::optional(bitsOf(Real)) : std::nullopt;
}

bool seemsToBlockFaults(const sigset_t &Real) {
  return BlockingMask == bitsOf(Real);
}

void catchFaults() {
  ActionLock Held;
  struct sigaction Ours = {};
  Ours.sa_sigaction = onFault;
  Ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigfillset(&Ours.sa_mask);
  IsCatching = sigaction(SIGSEGV, &Ours, &ProgramsAction) == 0;
}

int changeFaultAction(const struct sigaction *New, struct sigaction *Old) {
  ActionLock Held;
  if (New && AcccIsAllHome)
    stopCatching();
  if (!IsCatching)
    return sigaction(SIGSEGV, New, Old);
  if (Old)
    *Old = ProgramsAction;
  if (New)
    ProgramsAction = *New;
  return 0;
}

} // namespace accc::runtime
