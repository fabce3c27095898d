//===- RegionMemory.h - Device memory that lasts for one region -*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_REGIONMEMORY_H
#define ACCC_RUNTIME_REGION_REGIONMEMORY_H

#include "Device/Queue.h"

namespace accc::runtime {

class RegionMemory {
public:
  explicit RegionMemory(Queue &On) : On(On) {}
  RegionMemory(const RegionMemory &) = delete;
  /// The queue keeps the memory for as long as its commands need it.
  ~RegionMemory();

  Place allocate(Int Bytes, const char *Name);
  /// Memory that is aligned as \p Bytes are. Returns the place of address 0.
  Place allocateLike(Span Bytes, const char *Name);
  /// The same, filled with \p Values as they are now.
  Place putLike(Span Bytes, const char *Values, const Origin &For);
  bool remembersInputs() const;
  /// Memory with \p Values, which kernels only read. If inputs are remembered,
  /// it may be that of an earlier region, with no transfer.
  Place putUnchanging(const std::string &Values, const Origin &For);

private:
  Queue &On;
  std::vector<std::pair<Block, Int>> Blocks;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_REGIONMEMORY_H
