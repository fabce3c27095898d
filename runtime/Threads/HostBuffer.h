//===- HostBuffer.h - Memory for the threads' own use -----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_THREADS_HOSTBUFFER_H
#define ACCC_RUNTIME_THREADS_HOSTBUFFER_H

#include "Support/Span.h"

#include <memory>

namespace accc::runtime {

/// Uninitialized, and aligned for any vector.
class HostBuffer {
public:
  static constexpr Int Alignment = 64;

  HostBuffer() = default;
  explicit HostBuffer(Int Bytes)
      : Memory(std::make_unique_for_overwrite<char[]>(Bytes + Alignment)),
        Bytes(Bytes) {}

  Int address() const { return alignUp(toAddress(Memory.get()), Alignment); }
  Int size() const { return Bytes; }

private:
  std::unique_ptr<char[]> Memory;
  Int Bytes = -1;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_THREADS_HOSTBUFFER_H
