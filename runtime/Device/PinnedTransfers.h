//===- PinnedTransfers.h - Fast copies of pageable memory -------*- C++ -*-===//
//
// A GPU copies at full speed only from and to pinned memory. Several threads
// each move their share of the data through two pinned slots, filling one
// while the device empties the other.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_PINNEDTRANSFERS_H
#define ACCC_RUNTIME_DEVICE_PINNEDTRANSFERS_H

#include "Device/Transfer.h"
#include "Support/ThreadPool.h"

#include <array>
#include <atomic>
#include <mutex>

namespace accc::runtime {

/// Safe to use from any thread. Transfers take turns, since the host's cores
/// and memory limit them more than the bus does.
class PinnedTransfers {
public:
  /// Smaller transfers do not repay the threads.
  static constexpr Int LeastBytes = 2 * MiB;
  static constexpr int MostThreads = 14;

  /// Adds the transfer to \p Commands, and returns when the host's memory is no
  /// longer needed. No command ahead of it may wait for another transfer.
  /// Counts in \p Landings each piece that reaches the host.
  void run(const OwnedQueue &Commands, const Transfer &Whole,
           std::atomic<Int> &Landings);

  /// Before an upload of \p Bytes that will come back. If the host has not
  /// touched them, reading would map a page of zeros that is slow to replace.
  void claimPages(Span Bytes);

  /// Pins the memory now, which the first transfer would otherwise pay for.
  void prepare(const OwnedQueue &Commands);

private:
  struct Job;

  /// The two pinned slots of one thread.
  class SlotPair {
  public:
    /// False if there is no memory to pin.
    bool pin(const OwnedQueue &Commands);
    void move(Job &Shared);

  private:
    PinnedMemory Slots;
    /// The last command on each slot, until it has been waited for.
    OwnedEvent Done[2];
    int Turn = 0;
  };

  void moveInPieces(const OwnedQueue &Commands, const Transfer &Whole,
                    std::atomic<Int> &Landings);

  ThreadPool Movers{MostThreads, {}};
  std::mutex SlotsInUse, MarksInUse;
  std::unique_ptr<char[]> FetchedMarks;
  std::array<SlotPair, MostThreads> SlotPairs;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_PINNEDTRANSFERS_H
