//===- Loan.h - Lending a device to a host fallback -------------*- C++ -*-===//
//
// While a thread runs a host fallback on a device's values, other threads wait
// for the device. But that code may be waiting for them, as an OpenMP loop
// does. They then join the loan: their compute constructs run on the host too,
// and the data that their directives name has one copy until the loan ends.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_LOAN_H
#define ACCC_RUNTIME_DEVICE_LOAN_H

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace accc::runtime {

using DeviceLock = std::unique_lock<std::recursive_mutex>;

/// Each method needs the device's lock.
class Loan {
public:
  /// While one lasts, its thread's directive can do without the device.
  class MayJoin {
  public:
    explicit MayJoin(bool Allowed = true)
        : Before(std::exchange(IsAllowed, Allowed)) {}
    MayJoin(const MayJoin &) = delete;
    ~MayJoin() { IsAllowed = Before; }

  private:
    bool Before;
  };

  /// While it is held, the host's memory has the device's values.
  using Share = std::unique_ptr<Loan, std::function<void(Loan *)>>;

  /// Others may join only if the host's memory shows all of the device's data.
  void open(bool ShowsAll);
  /// Waits for those that have joined.
  void close(DeviceLock &Lock);
  bool isOpen() const { return IsOpen; }

  /// Returns once the loan has ended, or seems to be waiting for this thread.
  void await(DeviceLock &Lock);
  Share share(DeviceLock &Lock);
  /// In the child of a fork, which has none of the other threads.
  void forgetOtherThreads();

private:
  static inline thread_local bool IsAllowed = false;

  bool IsOpen = false;
  std::thread::id Lender;
  bool IsJoinable = false;
  /// A thread has had to join before, so later ones do not wait.
  bool WasJoined = false;
  int Shares = 0;
  std::condition_variable_any Changed;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_LOAN_H
