//===- Signals.cpp - The program's handlers and masks ---------------------===//

#include "Guard/Signals.h"
#include "Guard/Faults.h"
#include "Guard/Guard.h"
#include "Guard/Routes.h"

#include <bit>
#include <optional>
#include <sys/auxv.h>
#include <utility>

namespace accc::runtime {

namespace {

/// Bit n - 1 is set if signal n has a handler, and can wait.
constinit std::atomic<std::uint64_t> Handled = 0;

void noteHandler(int Signal, sighandler_t Handler) {
  for (int Fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
    if (Signal == Fault)
      return;
  if (Signal < 1 || Signal > 64)
    return;
  std::uint64_t Bit = std::uint64_t{1} << (Signal - 1);
  if (Handler == SIG_DFL || Handler == SIG_IGN)
    Handled &= ~Bit;
  else
    Handled |= Bit;
}

/// The program's structures are copied, since they may lie in protected pages.
Int setAction(Call &Made) {
  int Signal = Made.integer(0);
  struct sigaction New = {}, Old = {};
  if (Made[1]) {
    New = *Made.pointer<struct sigaction>(1);
    noteHandler(Signal, New.sa_handler);
    if (Signal != SIGSEGV)
      sigdelset(&New.sa_mask, SIGSEGV);
    Made.Values[1] = toAddress(&New);
  }
  if (Signal != SIGSEGV)
    return Made.forward();
  int Status = changeFaultAction(Made[1] ? &New : nullptr, &Old);
  if (Status == 0 && Made[2])
    *Made.pointer<struct sigaction>(2) = Old;
  return Status;
}

/// \p Flags are those that the C library gives such a handler.
template <unsigned Flags> Int setHandler(Call &Made) {
  struct sigaction New = {}, Old = {};
  New.sa_handler = reinterpret_cast<sighandler_t>(Made[1]);
  New.sa_flags = int(Flags);
  noteHandler(Made.integer(0), New.sa_handler);
  if (Made.integer(0) != SIGSEGV || New.sa_handler == SIG_ERR)
    return Made.forward();
  changeFaultAction(&New, &Old);
  return toAddress(Old.sa_handler);
}

Int setMask(Call &Made) {
  int How = Made.integer(0);
  auto *Answer = Made.pointer<sigset_t>(2);
  sigset_t Mask, Before = {};
  std::optional<bool> Blocks;
  if (Made[1]) {
    Mask = *Made.pointer<sigset_t>(1);
    if (bool IsNamed = sigismember(&Mask, SIGSEGV);
        IsNamed || How == SIG_SETMASK)
      Blocks = IsNamed && How != SIG_UNBLOCK;
    if (How != SIG_UNBLOCK && !AcccIsAllHome)
      sigdelset(&Mask, SIGSEGV);
    Made.Values[1] = toAddress(&Mask);
  }
  Made.Values[2] = toAddress(&Before);
  if (int Status = int(Made.forward()))
    return Status;
  bool HasBlocked = seemsToBlockFaults(Before);
  sigset_t Now = {};
  if (Blocks.value_or(HasBlocked))
    pthread_sigmask(SIG_BLOCK, nullptr, &Now);
  noteMask(Now, Blocks.value_or(HasBlocked));
  if (HasBlocked)
    sigaddset(&Before, SIGSEGV);
  if (Answer)
    *Answer = Before;
  return 0;
}

/// Handlers run with this mask meanwhile.
template <int Index> Int waitWithMask(Call &Made) {
  sigset_t Mask;
  if (Made[Index]) {
    Mask = *Made.pointer<sigset_t>(Index);
    sigdelset(&Mask, SIGSEGV);
    Made.Values[Index] = toAddress(&Mask);
  }
  return Made.forward();
}

Int setSignalStack(Call &Made) {
  thread_local int Pin = NoPin;
  const auto *Stack = Made.pointer<const stack_t>(0);
  if (!Stack)
    return Made.forward();
  // The kernel's frame, and then the handler's.
  constexpr size_t HandlerBytes = 2 * KiB;
  if (!(Stack->ss_flags & SS_DISABLE) &&
      Stack->ss_size < getauxval(AT_MINSIGSTKSZ) + HandlerBytes)
    switchOff("the program has too small a stack for signals");
  int New =
      Stack->ss_flags & SS_DISABLE
          ? NoPin
          : Call::useFromNowOn(toAddress(Stack->ss_sp), Stack->ss_size, true);
  int Status = int(Made.forward());
  unpin(Status == 0 ? std::exchange(Pin, New) : New);
  return Status;
}

constexpr Wrapper Wrappers[] = {
    {"sigaction", "", setAction},
    {"signal bsd_signal", "", setHandler<SA_RESTART>},
    {"sysv_signal", "", setHandler<SA_RESETHAND | SA_NODEFER>},
    {"sigprocmask pthread_sigmask", "", setMask},
    {"sigsuspend", "", waitWithMask<0>},
    {"pselect", ".sss", waitWithMask<5>},
    {"sigaltstack", "ss", setSignalStack}};

} // namespace

HandlersHeld::HandlersHeld() {
  std::uint64_t Bits = Handled;
  if (!Bits || AcccIsAllHome)
    return;
  sigset_t Held;
  sigemptyset(&Held);
  for (; Bits; Bits &= Bits - 1)
    sigaddset(&Held, std::countr_zero(Bits) + 1);
  Holds = pthread_sigmask(SIG_BLOCK, &Held, &Before) == 0;
}

HandlersHeld::~HandlersHeld() {
  if (Holds)
    pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

void addSignalRoutes(Routes &All) {
  All.add(Wrappers);
  // A process inherits its mask.
  sigset_t Faults, Before;
  sigemptyset(&Faults);
  sigaddset(&Faults, SIGSEGV);
  pthread_sigmask(SIG_UNBLOCK, &Faults, &Before);
  bool WasBlocked = sigismember(&Before, SIGSEGV);
  sigdelset(&Before, SIGSEGV);
  noteMask(Before, WasBlocked);
}

} // namespace accc::runtime
