//===- Loan.cpp - The time for which the host stands in -------------------===//

#include "Device/Loan.h"

#include <mutex>
#include <thread>

namespace accc::runtime {

void Loan::close() {
  Now = Closed;
  std::lock_guard Alone(Joiners);
}

Loan::Share Loan::join() {
  using namespace std::chrono_literals;
  // A thread that has nothing to do with the loan is better off with the
  // device.
  constexpr auto Patience = 2000ms, Nap = 1ms;
  for (auto Waited = 0ms; Now == Joinable && !WasJoined && Waited < Patience;
       Waited += Nap)
    std::this_thread::sleep_for(Nap);
  if (Now != Joinable)
    return {};
  Share Joined(Joiners);
  if (Now != Joinable)
    return {};
  WasJoined = true;
  return Joined;
}

} // namespace accc::runtime
