//===- PinnedTransfers.h - Fast copies of pageable memory -------*- C++ -*-===//
//
// A GPU copies at full speed only from and to pinned memory. Several threads
// each move their share of the data through two pinned chunks, filling one
// while the device empties the other.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_PINNEDTRANSFERS_H
#define ACCC_RUNTIME_DEVICE_PINNEDTRANSFERS_H

#include "Device/Place.h"

#include <array>
#include <condition_variable>
#include <mutex>

namespace accc::runtime {

struct Transfer {
  bool ToDevice;
  char *Host;
  Place At;
  Int Bytes;
  const char *Name;

  /// \p Done may be null.
  void enqueue(cl_command_queue Commands, bool Blocking, cl_event *Done) const;
};

/// Safe to use from any thread.
class PinnedTransfers {
public:
  /// Smaller transfers do not repay the threads.
  static constexpr Int LeastBytes = 4 * MiB;

  /// Returns when the transfer, which joins \p Commands, is complete.
  void run(const cl::CommandQueue &Commands, const Transfer &Whole);

  /// Pins the memory now, which the first transfer would otherwise pay for.
  void prepare(const cl::CommandQueue &Commands);

private:
  char *takeLane(const cl::CommandQueue &Commands);
  void returnLane(char *Lane);

  std::array<std::mutex, 2> Directions;
  std::mutex Mutex;
  std::condition_variable Returned;
  std::vector<cl::Buffer> Buffers;
  /// Each is the mapped memory of two chunks.
  std::vector<char *> FreeLanes;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_PINNEDTRANSFERS_H
