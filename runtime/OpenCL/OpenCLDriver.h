//===- OpenCLDriver.h - A device of an OpenCL platform ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_OPENCL_OPENCLDRIVER_H
#define ACCC_RUNTIME_OPENCL_OPENCLDRIVER_H

#include "Driver/Driver.h"
#include "OpenCL/Loader.h"

namespace accc::runtime::opencl {

inline cl_mem native(driver::Buffer Handle) {
  return reinterpret_cast<cl_mem>(Handle);
}
inline cl_event native(driver::Event Handle) {
  return reinterpret_cast<cl_event>(Handle);
}
inline cl_command_queue native(driver::Queue Handle) {
  return reinterpret_cast<cl_command_queue>(Handle);
}
inline cl_program native(driver::Module Handle) {
  return reinterpret_cast<cl_program>(Handle);
}
inline cl_kernel native(driver::Kernel Handle) {
  return reinterpret_cast<cl_kernel>(Handle);
}

/// How a driver learns of the buffers that a kernel reaches by their addresses.
enum class Indirection { Undeclared, ListedAddresses, IntelAllocations };

class OpenCLDriver final : public Driver {
public:
  OpenCLDriver(cl_platform_id Platform, cl_device_id Handle);

  void start() override;
  void *nativeDevice() const override;
  void *nativeContext() const override;
  Fault faultFor(Refusal Why, const char *Name) const override;
  int vectorLanes(bool Doubles) const override;

  // In Buffers.cpp.
  driver::Buffer allocate(Int Bytes, const char *Name) override;
  OwnedBuffer allocateWith(std::span<const char> Contents) override;
  OwnedBuffer wrap(Span Bytes, bool Written, const char *Name) override;
  PinnedMemory pin(driver::Queue On, Int Bytes) override;
  bool release(driver::Buffer Old) override;
  void declareBuffers(driver::Kernel Code,
                      std::span<const Int> Addresses) override;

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
  bool publish(driver::Queue On, driver::Buffer Wrapper, Int Bytes) override;
  OwnedEvent mark(driver::Queue On) override;
  void holdUntil(driver::Queue On, driver::Event Awaited) override;
  void flush(driver::Queue On) override;
  void finish(driver::Queue On) override;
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
  const char *emptyBinary() const override;
  bool canLoadKernels() const override;
  void release(driver::Module Old) override;
  OwnedKernel findKernel(driver::Module Built, const char *Name) override;
  int mostItemsOf(driver::Kernel Code) override;
  void setArgument(driver::Kernel Code, unsigned Index, const void *Value,
                   size_t Bytes, const char *Name) override;
  void release(driver::Kernel Old) override;

private:
  OwnedBuffer own(cl_mem New) {
    return {*this, reinterpret_cast<driver::Buffer>(New)};
  }
  OwnedEvent own(cl_event New) {
    return {*this, reinterpret_cast<driver::Event>(New)};
  }
  OwnedQueue own(cl_command_queue New) {
    return {*this, reinterpret_cast<driver::Queue>(New)};
  }
  OwnedModule own(cl_program New) {
    return {*this, reinterpret_cast<driver::Module>(New)};
  }
  OwnedKernel own(cl_kernel New) {
    return {*this, reinterpret_cast<driver::Kernel>(New)};
  }

  cl_mem createBuffer(cl_mem_flags Flags, Int Bytes, void *Host,
                      const char *Name);
  cl_mem createOverAllocation(Int Bytes, const char *Name);

  cl_platform_id Platform;
  cl_device_id Handle;
  cl_context Context = nullptr;
  bool IsPocl = false;
  /// A launch has fewer than 2^32 work-items along each axis.
  bool HasNarrowGrids = false;
  Indirection Indirect = Indirection::Undeclared;
};

Drivers findDevices();

} // namespace accc::runtime::opencl

#endif // ACCC_RUNTIME_OPENCL_OPENCLDRIVER_H
