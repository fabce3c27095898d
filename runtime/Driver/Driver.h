//===- Driver.h - What the runtime asks of a device -------------*- C++ -*-===//
//
// One Driver serves one device, with thin calls that any thread may make.
// Pools, batches, pinned transfers, the cache and the profile lie above it, and
// so serve every driver. A call that fails throws a Fault, in which `Name`,
// unless it is null, names the variable or the kernel.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DRIVER_DRIVER_H
#define ACCC_RUNTIME_DRIVER_DRIVER_H

#include "Driver/DeviceInfo.h"
#include "Driver/Place.h"
#include "accc_runtime.h"

#include <optional>
#include <span>
#include <utility>

namespace accc::runtime {

class Driver;

/// A handle that is released with this. Only an event's can be copied.
template <typename Handle> class Owned {
public:
  Owned() = default;
  Owned(Driver &Maker, Handle Held) : Maker(&Maker), Held(Held) {}
  Owned(const Owned &Other);
  Owned(Owned &&Other) noexcept
      : Maker(Other.Maker), Held(std::exchange(Other.Held, nullptr)) {}
  Owned &operator=(Owned Other) noexcept {
    std::swap(Maker, Other.Maker);
    std::swap(Held, Other.Held);
    return *this;
  }
  ~Owned();

  operator Handle() const { return Held; }
  Driver &driver() const { return *Maker; }

private:
  Driver *Maker = nullptr;
  Handle Held = nullptr;
};

using OwnedBuffer = Owned<driver::Buffer>;
using OwnedEvent = Owned<driver::Event>;
using OwnedQueue = Owned<driver::Queue>;
using OwnedModule = Owned<driver::Module>;
using OwnedKernel = Owned<driver::Kernel>;

struct PinnedMemory {
  OwnedBuffer Buffer;
  char *Memory = nullptr;
};

/// In seconds.
struct CommandTimes {
  /// From when it was enqueued until it started.
  double Delay;
  double Duration;
};

struct ModuleSource {
  /// OpenCL C, of which a GPU's kernels use only what accc_cuda.h defines.
  std::string Text;
  /// Each begins with a space.
  std::string Options = {};
  /// Its loads are all to be in flight at once, whatever registers that takes.
  bool WantsRegisters = false;
};

/// What the runtime refuses before the driver is asked.
enum class Refusal { NoRoom, GridTooLarge };

class Driver {
public:
  explicit Driver(DeviceInfo Info) : Info(std::move(Info)) {}
  Driver(const Driver &) = delete;
  virtual ~Driver() = default;

  /// Comes before any buffer, queue or module is made.
  virtual void start() = 0;
  /// For tools and the interop functions. The context is null before start.
  virtual void *nativeDevice() const = 0;
  virtual void *nativeContext() const = 0;
  /// The fault as this driver would word it.
  virtual Fault faultFor(Refusal Why, const char *Name) const = 0;
  /// How many numbers one instruction works on.
  virtual int vectorLanes(bool Doubles) const = 0;

  //===- Buffers ----------------------------------------------------------===//

  /// Device memory that kernels may also reach by its address. The caller
  /// releases it.
  virtual driver::Buffer allocate(Int Bytes, const char *Name) = 0;
  /// Device memory that starts as a copy of \p Contents.
  virtual OwnedBuffer allocateWith(std::span<const char> Contents) = 0;
  /// The host's \p Bytes themselves, on a device that shares them.
  virtual OwnedBuffer wrap(Span Bytes, bool Written, const char *Name) = 0;
  /// Host memory that the device copies at full speed.
  virtual PinnedMemory pin(driver::Queue On, Int Bytes) = 0;
  /// Returns whether it could.
  virtual bool release(driver::Buffer Old) = 0;
  /// Whether a buffer's handle is its address, which other libraries can use.
  virtual bool sharesAddresses() const { return false; }
  /// If so: the block of this device's memory around \p Address, whoever has
  /// allocated it. Empty if there is none.
  virtual Span findBlock(Int /*Address*/) { return {}; }

  //===- Queues -----------------------------------------------------------===//
  //
  // Unless \p Done is null, a command leaves its event there.

  virtual OwnedQueue createQueue(bool IsTimed) = 0;
  virtual void write(driver::Queue On, Place To, const void *From, Int Bytes,
                     bool Blocking, OwnedEvent *Done, const char *Name) = 0;
  virtual void read(driver::Queue On, void *To, Place From, Int Bytes,
                    bool Blocking, OwnedEvent *Done, const char *Name) = 0;
  virtual void copy(driver::Queue On, Place To, Place From, Int Bytes,
                    const char *Name) = 0;
  virtual void zero(driver::Queue On, Place To, Int Bytes,
                    const char *Name) = 0;
  virtual void launch(driver::Queue On, driver::Kernel Code,
                      const accc_grid &Grid, OwnedEvent *Done,
                      const char *Name) = 0;
  /// Makes what kernels wrote in a wrapped buffer visible to the host. Returns
  /// whether that takes a command.
  virtual bool publish(driver::Queue On, driver::Buffer Wrapper, Int Bytes) = 0;
  /// An event after the commands so far.
  virtual OwnedEvent mark(driver::Queue On) = 0;
  /// Later commands start after \p Awaited.
  virtual void holdUntil(driver::Queue On, driver::Event Awaited) = 0;
  /// Starts the commands so far.
  virtual void flush(driver::Queue On) = 0;
  virtual void finish(driver::Queue On) = 0;
  /// For the interop functions. It has all the commands so far.
  virtual void *nativeQueue(driver::Queue Own) { return Own; }
  /// From now on, the commands of the idle \p Own go to the user's \p Native.
  /// Returns whether this driver can do that.
  virtual bool redirect(driver::Queue /*Own*/, void * /*Native*/) {
    return false;
  }
  virtual void release(driver::Queue Old) = 0;

  //===- Events -----------------------------------------------------------===//

  /// An event that is complete once the host calls signal.
  virtual OwnedEvent createEvent() = 0;
  virtual void signal(driver::Event Own) = 0;
  virtual void wait(driver::Event Awaited, const char *Name) = 0;
  /// Throws if its command has failed.
  virtual bool isComplete(driver::Event Tested) = 0;
  /// Whether its command is complete, or has failed.
  virtual bool hasEnded(driver::Event Tested) = 0;
  /// None if the command failed, or its queue is not timed.
  virtual std::optional<CommandTimes> timesOf(driver::Event Ended) = 0;
  virtual void retain(driver::Event Shared) = 0;
  virtual void release(driver::Event Old) = 0;

  //===- Modules and kernels ----------------------------------------------===//

  /// Adds what this device's builds need. Throws if the process can have none.
  virtual ModuleSource adapt(const ModuleSource &Source) const = 0;
  virtual OwnedModule compile(const ModuleSource &Adapted) = 0;
  /// For the cache; empty if there is none.
  virtual std::string binaryOf(driver::Module Built) = 0;
  /// Null if the driver refuses the binary.
  virtual OwnedModule load(const std::string &Binary,
                           const std::string &Options) = 0;
  /// A binary whose loading readies the driver for the first real one; or null.
  virtual const char *emptyBinary() const = 0;
  /// Whether this thread may now run a kernel that has never run.
  virtual bool canLoadKernels() const = 0;
  virtual void release(driver::Module Old) = 0;

  virtual OwnedKernel findKernel(driver::Module Built, const char *Name) = 0;
  /// Its registers may hold a kernel to smaller groups than its device allows.
  virtual int mostItemsOf(driver::Kernel Code) = 0;
  /// A buffer's value is its handle.
  virtual void setArgument(driver::Kernel Code, unsigned Index,
                           const void *Value, size_t Bytes,
                           const char *Name) = 0;
  /// Until the next call, \p Code may reach the buffers at \p Addresses.
  virtual void declareBuffers(driver::Kernel Code,
                              std::span<const Int> Addresses) = 0;
  virtual void release(driver::Kernel Old) = 0;

  template <typename... Types>
  void setArguments(driver::Kernel Code, const Types &...Values) {
    unsigned Next = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer's handle is meant.
    (setArgument(Code, Next++, static_cast<const void *>(&Values),
                 sizeof Values, nullptr),
     ...);
  }

  DeviceInfo Info;
};

/// One for each device.
using Drivers = std::vector<std::unique_ptr<Driver>>;

template <typename Handle>
Owned<Handle>::Owned(const Owned &Other)
    : Maker(Other.Maker), Held(Other.Held) {
  if (Held)
    Maker->retain(Held);
}

template <typename Handle> Owned<Handle>::~Owned() {
  if (Held)
    Maker->release(Held);
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DRIVER_DRIVER_H
