//===- CudaDriver.h - An NVIDIA card, through CUDA's driver API -*- C++ -*-===//
//
// It works in the card's primary context, and a buffer is its address. So the
// pointers and streams of CUDA's runtime library are good here, and ours there.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_CUDA_CUDADRIVER_H
#define ACCC_RUNTIME_CUDA_CUDADRIVER_H

#include "CUDA/Streams.h"
#include "Driver/Driver.h"

#include <set>

namespace accc::runtime::cuda {

inline Int addressOf(Place At) { return toAddress(At.Buffer) + At.Offset; }

inline Kernel &native(driver::Kernel Handle) {
  return *reinterpret_cast<Kernel *>(Handle);
}

/// Makes a context the thread's. A thread that had none keeps it, so that its
/// CUDA calls go to the same card.
class InContext {
public:
  explicit InContext(CUcontext Wanted) {
    Cu.CtxGetCurrent(&Before);
    if (Before == Wanted)
      Before = nullptr;
    else
      Cu.CtxSetCurrent(Wanted);
  }
  InContext(const InContext &) = delete;
  ~InContext() {
    if (Before)
      Cu.CtxSetCurrent(Before);
  }

private:
  CUcontext Before = nullptr;
};

class CudaDriver final : public Driver {
public:
  explicit CudaDriver(int Ordinal);

  void start() override;
  void *nativeDevice() const override;
  void *nativeContext() const override { return Context; }
  Fault faultFor(Refusal Why, const char *Name) const override;
  int vectorLanes(bool) const override { return 1; }

  // In Buffers.cpp.
  driver::Buffer allocate(Int Bytes, const char *Name) override;
  OwnedBuffer allocateWith(std::span<const char> Contents) override;
  OwnedBuffer wrap(Span Bytes, bool Written, const char *Name) override;
  PinnedMemory pin(driver::Queue On, Int Bytes) override;
  bool release(driver::Buffer Old) override;
  bool sharesAddresses() const override { return true; }
  Span findBlock(Int Address) override;
  void declareBuffers(driver::Kernel, std::span<const Int>) override {}

  // In Queues.cpp.
  OwnedQueue createQueue(bool IsTimed) override;
  void write(driver::Queue On, Place To, const void *From, Int Bytes,
             bool Blocking, OwnedEvent *Done, const char *Name) override;
  void read(driver::Queue On, void *To, Place From, Int Bytes, bool Blocking,
            OwnedEvent *Done, const char *Name) override;
  void copy(driver::Queue On, Place To, Place From, Int Bytes,
            const char *Name) override;
  void zero(driver::Queue On, Place To, Int Bytes, const char *Name) override;
  void launch(driver::Queue On, driver::Kernel Code, const accc_grid &Grid,
              OwnedEvent *Done, const char *Name) override;
  bool publish(driver::Queue, driver::Buffer, Int) override { return false; }
  OwnedEvent mark(driver::Queue On) override;
  void holdUntil(driver::Queue On, driver::Event Awaited) override;
  void flush(driver::Queue On) override;
  void finish(driver::Queue On) override;
  void *nativeQueue(driver::Queue Own) override;
  bool redirect(driver::Queue Own, void *Native) override;
  void release(driver::Queue Old) override;
  OwnedEvent createEvent() override;
  void signal(driver::Event Own) override;
  void wait(driver::Event Awaited, const char *Name) override;
  bool isComplete(driver::Event Tested) override;
  bool hasEnded(driver::Event Tested) override;
  std::optional<CommandTimes> timesOf(driver::Event Ended) override;
  void retain(driver::Event Shared) override;
  void release(driver::Event Old) override;

  // In Modules.cpp.
  ModuleSource adapt(const ModuleSource &Source) const override;
  OwnedModule compile(const ModuleSource &Adapted) override;
  std::string binaryOf(driver::Module Built) override;
  OwnedModule load(const std::string &Binary,
                   const std::string &Options) override;
  const char *emptyBinary() const override { return nullptr; }
  bool canLoadKernels() const override { return true; }
  void release(driver::Module Old) override;
  OwnedKernel findKernel(driver::Module Built, const char *Name) override;
  int mostItemsOf(driver::Kernel Code) override;
  void setArgument(driver::Kernel Code, unsigned Index, const void *Value,
                   size_t Bytes, const char *Name) override;
  void release(driver::Kernel Old) override;

private:
  /// Runs \p Command in its turn, and leaves its event in \p Done.
  void submit(driver::Queue On, OwnedEvent *Done, Streams::Command Command);
  OwnedModule loadBinary(const std::string &Binary);

  int Ordinal, Handle = 0;
  CUcontext Context = nullptr;
  Streams Order;
  /// Ties the device's clock to the host's, if a queue is timed.
  CUevent Epoch = nullptr;
  Clock::time_point EpochOnHost;
  std::mutex PinnedInUse;
  std::set<driver::Buffer> Pinned;
};

Drivers findDevices(bool IsAskedFor);

} // namespace accc::runtime::cuda

#endif // ACCC_RUNTIME_CUDA_CUDADRIVER_H
