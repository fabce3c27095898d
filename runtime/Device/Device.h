//===- Device.h - One device and all that is on it --------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_DEVICE_H
#define ACCC_RUNTIME_DEVICE_DEVICE_H

#include "Device/Contents.h"
#include "Device/KeptCopies.h"
#include "Device/Loan.h"
#include "Device/MemoryPool.h"
#include "Device/Program.h"
#include "Device/Queue.h"

#include <array>
#include <atomic>

namespace accc::runtime {

/// All but Info and Pinned is guarded by the lock.
class Device {
public:
  /// Async values that are equal modulo this share a queue.
  static constexpr int QueueCount = 32;

  /// A chunk each may be going in, running, and coming back.
  static constexpr int LaneCount = 3;

  explicit Device(std::unique_ptr<Driver> Found)
      : Info(Found->Info), Pool(*this), Calls(*Found.release()) {}

  /// Also waits while another thread's host fallback has borrowed it.
  DeviceLock lock();
  DeviceLock tryLock();
  /// For a DeviceLock that gave up its ownership by release().
  void unlock() { Mutex.unlock(); }
  /// For a thread that will never return to its DeviceLocks, if it has any.
  void abandonLock();

  Driver &driver() const { return Calls; }
  /// The same, for making something new. The first call starts the device.
  Driver &startedDriver();
  bool isStarted() const { return IsStarted; }
  /// Waits for all work, and drops all data and programs.
  void shutDown();
  /// After a fault that no wait gets past. Returns false, doing nothing, if it
  /// holds data or async work.
  bool giveUp();
  /// In the child of a fork, which must not call the driver. The parent held
  /// the lock, and had waited for all work.
  void orphan();

  Queue &syncQueue() { return queue(ACCC_ASYNC_SYNC); }
  /// \p Async is ACCC_ASYNC_SYNC, or 0 or more.
  Queue &queue(int Async);
  /// A synchronous queue for the transfers of one chunk of a region.
  Queue &laneQueue(int Lane);
  /// Null if it was never used.
  Queue *existingQueue(int Async) const;
  /// The async queues that may have work.
  std::vector<Queue *> busyQueues() const;
  void finishAll();
  /// The same, unless it is lent: it is idle then, and the loan may never end.
  /// Kept copies go home, since exit handlers may read them.
  void finishAtExit();

  const DeviceInfo &Info;
  MemoryPool Pool;
  PinnedTransfers Pinned;
  /// Null until there is a use for them.
  std::unique_ptr<Contents> Data;
  /// Null unless data has stayed here by itself.
  KeptCopies *Kept = nullptr;
  /// By construct, and by how they are built.
  std::map<std::pair<const void *, Variant>, Program> Programs;
  /// By construct, what steered its latest checked runs that found no miss.
  std::map<const void *, std::deque<std::vector<Int>>> CleanRuns;
  /// ChangeFinder's, once it has been needed.
  OwnedModule FindsChanges;
  /// It has stopped answering, so regions fall back to the host.
  std::atomic<bool> IsLost = false;
  Loan Lent;

private:
  /// Never destroyed, as the device is not.
  Driver &Calls;
  std::recursive_mutex Mutex;
  bool IsStarted = false;
  /// The synchronous one is last.
  std::array<std::unique_ptr<Queue>, QueueCount + 1> Queues;
  std::array<std::unique_ptr<Queue>, LaneCount> Lanes;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_DEVICE_H
