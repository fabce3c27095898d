//===- StrayAddresses.cpp - Device addresses in a host fallback -----------===//

#include "Region/StrayAddresses.h"
#include "Guard/Faults.h"

#include <csignal>
#include <mutex>
#include <utility>

namespace accc::runtime {

namespace {

thread_local const StrayAddressTrap *Innermost = nullptr;
std::mutex Installing;
int Traps = 0;
struct sigaction ProgramsAction;

void onFault(int Signal, siginfo_t *Info, void *Context) {
  if (Innermost && Info->si_code > 0)
    Innermost->stopIfOnDevice(toAddress(Info->si_addr));
  auto *Handler = ProgramsAction.sa_handler;
  if (Handler == SIG_DFL || Handler == SIG_IGN) {
    sigaction(Signal, &ProgramsAction, nullptr);
    raise(Signal);
  } else if (ProgramsAction.sa_flags & SA_SIGINFO) {
    ProgramsAction.sa_sigaction(Signal, Info, Context);
  } else {
    Handler(Signal);
  }
}

} // namespace

StrayAddressTrap::StrayAddressTrap(const PresentTable &Table,
                                   const Location &Where, std::string Cause)
    : Table(Table), Where(Where), Cause(std::move(Cause)),
      Outer(std::exchange(Innermost, this)) {
  std::scoped_lock Lock(Installing);
  if (Traps++ > 0)
    return;
  changeFaultAction(nullptr, &ProgramsAction);
  struct sigaction Ours = ProgramsAction;
  Ours.sa_sigaction = onFault;
  Ours.sa_flags |= SA_SIGINFO;
  changeFaultAction(&Ours, nullptr);
}

StrayAddressTrap::~StrayAddressTrap() {
  Innermost = Outer;
  std::scoped_lock Lock(Installing);
  struct sigaction Now = {};
  // The program may have set another handler meanwhile.
  if (--Traps == 0 && changeFaultAction(nullptr, &Now) == 0 &&
      Now.sa_sigaction == onFault)
    changeFaultAction(&ProgramsAction, nullptr);
}

void StrayAddressTrap::stopIfOnDevice(Int Address) const {
  if (Table.findOnDevice(Address))
    stopForDeviceAddresses(Where, Cause.c_str());
}

void stopForDeviceAddresses(const Location &Where, const char *Cause) {
  stop(Where,
       concat("the region uses device addresses, so the host cannot "
              "run it, and neither can the device: ",
              Cause),
       acc_error_execution);
}

} // namespace accc::runtime
