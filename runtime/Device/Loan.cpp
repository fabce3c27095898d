//===- Loan.cpp - Lending a device to a host fallback ---------------------===//

#include "Device/Loan.h"

namespace accc::runtime {

void Loan::open(bool ShowsAll) {
  IsOpen = true;
  Lender = std::this_thread::get_id();
  IsJoinable = ShowsAll;
  Changed.notify_all();
}

void Loan::close(DeviceLock &Lock) {
  Changed.wait(Lock, [&] { return Shares == 0; });
  IsOpen = false;
  Changed.notify_all();
}

void Loan::await(DeviceLock &Lock) {
  // A thread that the fallback does not wait for gains by waiting for the
  // device.
  constexpr std::chrono::seconds Patience(2);
  while (IsOpen && Lender != std::this_thread::get_id()) {
    if (!IsJoinable || !IsAllowed)
      Changed.wait(Lock);
    else if (WasJoined)
      return;
    else if (Changed.wait_for(Lock, Patience) == std::cv_status::timeout &&
             IsOpen && IsJoinable)
      WasJoined = true;
  }
}

Loan::Share Loan::share(DeviceLock &Lock) {
  ++Shares;
  return {this, [Mutex = Lock.mutex()](Loan *Self) {
            std::lock_guard Held(*Mutex);
            if (--Self->Shares == 0)
              Self->Changed.notify_all();
          }};
}

void Loan::forgetOtherThreads() {
  Shares = 0;
  std::construct_at(&Changed);
}

} // namespace accc::runtime
