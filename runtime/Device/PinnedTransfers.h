//===- PinnedTransfers.h - Fast copies of pageable memory -------*- C++ -*-===//
//
// A GPU copies at full speed only from and to pinned memory. Several threads
// each move their share of the data through two pinned slots, filling one
// while the device empties the other.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_PINNEDTRANSFERS_H
#define ACCC_RUNTIME_DEVICE_PINNEDTRANSFERS_H

#include "Device/Changes.h"
#include "Support/ThreadPool.h"

#include <array>
#include <atomic>

namespace accc::runtime {

struct Transfer {
  bool ToDevice;
  char *Host;
  Place At;
  Int Bytes;
  const char *Name;
  /// If set, only the marked elements reach the host.
  Marks Only = {};
  /// The host's copy of those marks, once they have been fetched.
  const char *Bits = nullptr;

  Span onHost() const { return Span::at(toAddress(Host), Bytes); }
  /// \p Done may be null. With marks, it blocks.
  void enqueue(const OwnedQueue &Commands, bool Blocking,
               OwnedEvent *Done) const;
  /// Up to \p Most bytes from \p Offset, a multiple of eight elements.
  Transfer part(Int Offset, Int Most) const;
  /// The same bytes, to or from \p Buffer.
  Transfer through(char *Buffer) const;
  Transfer marksTo(char *Buffer) const;
  /// Ends a download through \p Buffer.
  void land(const char *Buffer) const;
};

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
  class Lane {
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

  ThreadPool Movers;
  std::mutex MarksInUse;
  std::unique_ptr<char[]> FetchedMarks;
  std::array<Lane, MostThreads> Lanes;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_PINNEDTRANSFERS_H
