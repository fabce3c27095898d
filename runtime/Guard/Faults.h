//===- Faults.h - The handler of faults on protected pages ------*- C++ -*-===//
//
// It takes the place of the program's action for SIGSEGV, which the program
// still sets and reads as its own. At the first fault that is the program's,
// that action is put back, and the instruction faults again.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_GUARD_FAULTS_H
#define ACCC_RUNTIME_GUARD_FAULTS_H

#include <csignal>

namespace accc::runtime {

/// Before any page is protected.
void catchFaults();

/// As sigaction, for SIGSEGV.
int changeFaultAction(const struct sigaction *New, struct sigaction *Old);

/// While it lives, this thread runs no handler, and so cannot jump away.
class AllSignalsHeld {
public:
  AllSignalsHeld();
  AllSignalsHeld(const AllSignalsHeld &) = delete;
  ~AllSignalsHeld() { pthread_sigmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before;
};

/// No thread blocks SIGSEGV, since Linux would end the process at a fault. This
/// notes whether the program believes so, for as long as the thread's mask is
/// \p Real. The return from a handler changes that with no call.
void noteMask(const sigset_t &Real, bool SeemsToBlockFaults);
bool seemsToBlockFaults(const sigset_t &Real);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_GUARD_FAULTS_H
