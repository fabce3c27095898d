//===- MemoryPool.h - Device memory, kept for reuse -------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_MEMORYPOOL_H
#define ACCC_RUNTIME_DEVICE_MEMORYPOOL_H

#include "Driver/Driver.h"

#include <map>
#include <unordered_map>

namespace accc::runtime {

class Device;
class Queue;

/// At this alignment, every CPU driver uses the host's memory in place.
constexpr Int WrapAlignment = 128;

/// Small blocks are cut from shared buffers, by size. On a GPU, others come
/// from one arena while it has room. Any other block is a buffer.
class MemoryPool {
public:
  explicit MemoryPool(Device &Owner) : Owner(Owner) {}

  /// Allocates now what the first region would otherwise wait for.
  void prepare(Queue &On);

  /// The block starts at a multiple of 256.
  Block allocate(Int Bytes, const char *Name);
  /// The same from the host's heap, for a device that shares it.
  Block allocateOnHost(Int Bytes);
  /// A buffer that is the host's \p Bytes, on a device that shares them.
  OwnedBuffer wrap(Span Bytes, bool Written, const char *Name);
  /// The address that kernels have for \p At.
  Int addressOf(Place At);
  /// Of the buffers whose addresses are known, and so may be stored anywhere.
  std::vector<Int> addresses() const;
  /// While this stays the same, so do those.
  Int addressChanges() const { return AddressChanges; }
  /// Releases the large buffers that no block uses.
  void trim();

  /// What a block of \p Bytes takes.
  static Int roundSize(Int Bytes);
  /// With what kept copies would give up.
  Int freeBytes() const;
  /// While this stays the same, equal handles are the same buffer.
  Int buffersMade() const { return BuffersMade; }

private:
  driver::Buffer create(Int Bytes, const char *Name);
  /// Null if there is no arena, or no room in it.
  Place cutFromArena(Int Size, const char *Name);
  void refill(Int Size, const char *Name);
  void giveBack(Place At, Int Size);
  void release(driver::Buffer Buffer, Int Size);
  Int askForAddress(driver::Buffer Buffer);

  Device &Owner;
  /// By size.
  std::map<Int, std::vector<Place>> Free;
  std::unordered_map<driver::Buffer, Int> Addresses;
  driver::Buffer Arena = nullptr;
  /// In order, and apart.
  std::vector<Span> ArenaGaps;
  OwnedKernel AddressKernel;
  Int InUse = 0;
  Int Reserved = 0;
  Int BuffersMade = 0;
  Int AddressChanges = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_MEMORYPOOL_H
