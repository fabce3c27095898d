//===- Loan.h - The time for which the host stands in -----------*- C++ -*-===//
//
// A thread that runs the user's code in a kernel's stead holds the device's
// lock. That code may wait for other threads, as an OpenMP loop does, and those
// may come to compute constructs of their own. They then stand in too.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_LOAN_H
#define ACCC_RUNTIME_DEVICE_LOAN_H

#include <atomic>
#include <shared_mutex>

namespace accc::runtime {

class Loan {
public:
  /// While it is held, the host's memory has the device's values.
  using Share = std::shared_lock<std::shared_mutex>;

  /// Others may join if all data is shown.
  void open(bool ShowsAll) { Now = ShowsAll ? Joinable : Private; }
  /// Waits for those that have joined.
  void close();
  bool isOpen() const { return Now != Closed; }

  /// Empty unless the loan seems to be waiting for this thread.
  Share join();

private:
  enum State { Closed, Private, Joinable };

  std::atomic<State> Now = Closed;
  std::atomic<bool> WasJoined = false;
  std::shared_mutex Joiners;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_LOAN_H
