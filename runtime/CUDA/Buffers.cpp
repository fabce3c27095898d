//===- Buffers.cpp - CUDA's memory ----------------------------------------===//

#include "CUDA/CudaDriver.h"

namespace accc::runtime::cuda {

driver::Buffer CudaDriver::allocate(Int Bytes, const char *Name) {
  InContext Current(Context);
  Int Address = 0;
  check(Cu.MemAlloc(&Address, Bytes), "cuMemAlloc", Name);
  return reinterpret_cast<driver::Buffer>(toPointer(Address));
}

OwnedBuffer CudaDriver::allocateWith(std::span<const char> Contents) {
  OwnedBuffer New = {*this, allocate(std::ssize(Contents), nullptr)};
  write(createQueue(false), {New}, Contents.data(), std::ssize(Contents), true,
        nullptr, nullptr);
  return New;
}

OwnedBuffer CudaDriver::wrap(Span, bool, const char *) {
  throw Fault("CUDA's kernels do not work in the host's memory");
}

PinnedMemory CudaDriver::pin(driver::Queue, Int Bytes) {
  InContext Current(Context);
  void *Memory = nullptr;
  check(Cu.MemHostAlloc(&Memory, Bytes, 0), "cuMemHostAlloc");
  auto *Buffer = static_cast<driver::Buffer>(Memory);
  std::lock_guard Lock(PinnedInUse);
  Pinned.insert(Buffer);
  return {{*this, Buffer}, static_cast<char *>(Memory)};
}

bool CudaDriver::release(driver::Buffer Old) {
  InContext Current(Context);
  std::lock_guard Lock(PinnedInUse);
  return (Pinned.erase(Old) ? Cu.MemFreeHost(Old)
                            : Cu.MemFree(toAddress(Old))) == Status::Success;
}

Span CudaDriver::findBlock(Int Address) {
  using enum PointerAttribute;
  InContext Current(Context);
  constexpr PointerAttribute Asked[] = {MemoryType, IsManaged, DeviceOrdinal,
                                        RangeStart, RangeSize};
  unsigned Type = 0, Managed = 0;
  int Owner = -1;
  Int Begin = 0, Bytes = 0;
  void *const Answers[] = {&Type, &Managed, &Owner, &Begin, &Bytes};
  // The host can read managed memory, so that counts as its own.
  if (Cu.PointerGetAttributes(std::size(Asked), Asked, Answers, Address) !=
          Status::Success ||
      Type != DeviceMemoryType || Managed || Owner != Ordinal)
    return {};
  return Span::at(Begin, Bytes);
}

} // namespace accc::runtime::cuda
