//===- Queue.cpp - Commands for a device, in order ------------------------===//

#include "Device/Queue.h"
#include "Device/Device.h"
#include "Device/DriverSetup.h"
#include "Support/HostMemory.h"
#include "Support/Settings.h"
#include "Trace/Activity.h"

#include <cstring>
#include <thread>

namespace accc::runtime {

namespace {

/// Drivers copy what a transfer that does not block reads from pageable memory.
constexpr Int LargestQueuedUpload = 64 * KiB;

// These bound what a queue holds for a program that never waits.
constexpr size_t ObjectsPerBatch = 64;
constexpr Int BytesPerBatch = 256 * MiB;
constexpr Int LaunchesPerBatch = 1024;
constexpr size_t MostBatches = 4;
constexpr size_t MostHostWrites = 32;

bool isComplete(const cl::Event &Event) {
  cl_int Status = Event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  check(std::min(Status, CL_SUCCESS), "an async command");
  return Status == CL_COMPLETE;
}

} // namespace

void sleepUntil(const cl::Event &Event) {
  constexpr std::chrono::microseconds Nap(30);
  while (!isComplete(Event))
    std::this_thread::sleep_for(Nap);
}

Queue::Queue(Device &Owner, int Number)
    : Owner(Owner), Number(Number), Commands(makeCommands()) {}

cl::CommandQueue Queue::makeCommands() const {
  cl_command_queue_properties Properties =
      settings().Profile ? CL_QUEUE_PROFILING_ENABLE : 0;
  const cl::Context &Context = Owner.context();
  return setUpDriver(
      [&] { return cl::CommandQueue(Context, Owner.Info.Handle, Properties); });
}

void Queue::upload(Place To, const void *From, Int Bytes, const Origin &For) {
  move({true, toPointer(toAddress(From)), To, Bytes, For.Name},
       !isAsync() && Bytes > LargestQueuedUpload, For);
}

void Queue::download(void *To, Place From, Int Bytes, const Origin &For) {
  char *Host = static_cast<char *>(To);
  if (Bytes > 0 && !isWritable(toAddress(To)))
    return fetchIfDifferent(Host, From, Bytes, For);
  move({false, Host, From, Bytes, For.Name}, !isAsync(), For);
  noteHostWrite(Span::at(toAddress(To), Bytes));
}

/// So the program crashes only where its own loop would.
void Queue::fetchIfDifferent(char *To, Place From, Int Bytes,
                             const Origin &For) {
  constexpr Int Step = 16 * MiB;
  std::string Values(std::min(Bytes, Step), 0);
  for (Int Done = 0; Done < Bytes; Done += Step) {
    Int Size = std::min(Step, Bytes - Done);
    fetch(Values.data(), From + Done, Size, For);
    ++Landings;
    copyChanged(To + Done, Values.data(), To + Done, Size);
  }
}

void Queue::put(Place To, const void *From, Int Bytes, const Origin &For) {
  if (Bytes > LargestQueuedUpload) {
    move({true, toPointer(toAddress(From)), To, Bytes, For.Name}, true, For);
    return;
  }
  auto Copy =
      std::make_shared<std::string>(static_cast<const char *>(From), Bytes);
  upload(To, Copy->data(), Bytes, For);
  hold(Copy, Bytes);
}

cl_mem Queue::endCounter() {
  if (cl_uint Zero = 0; !EndCounter())
    EndCounter =
        cl::Buffer(Owner.context(), CL_MEM_COPY_HOST_PTR, sizeof Zero, &Zero);
  return EndCounter();
}

cl_mem Queue::missBuffer() {
  if (!MissBuffer()) {
    std::array<char, ACCC_MISS_BUFFER_BYTES> Zeros = {};
    MissBuffer = cl::Buffer(Owner.context(), CL_MEM_COPY_HOST_PTR, Zeros.size(),
                            Zeros.data());
  }
  return MissBuffer();
}

void Queue::fetch(void *To, Place From, Int Bytes, const Origin &For) {
  move({false, static_cast<char *>(To), From, Bytes, For.Name}, true, For);
}

void Queue::fetchChanged(void *To, Place From, Int Bytes,
                         const ChangeFinder &Finder, const Origin &For) {
  ++Enqueued;
  Finder.enqueue(Commands);
  move({false, static_cast<char *>(To), From, Bytes, For.Name, Finder.Changed},
       true, For);
}

void Queue::move(const Transfer &What, bool Blocking, const Origin &For) {
  if (What.Bytes <= 0 || What.At == Place{nullptr, toAddress(What.Host)})
    return;
  if (!What.At.Buffer) {
    finish();
    char *There = toPointer(What.At.Offset);
    std::memmove(What.ToDevice ? There : What.Host,
                 What.ToDevice ? What.Host : There, What.Bytes);
    return;
  }
  bool IsLarge = What.Bytes >= PinnedTransfers::LeastBytes;
  if (IsLarge && !Blocking) {
    moveInBackground(What, For);
    return;
  }
  // A driver may read pageable memory as soon as an upload is enqueued, before
  // the downloads ahead of it have arrived.
  if ((IsLarge && (isAsync() || !What.ToDevice)) ||
      (What.ToDevice && writesHost(Span::at(toAddress(What.Host), What.Bytes))))
    finish();
  Activity Traced(*this, What, For);
  ++Enqueued;
  if (IsLarge)
    Owner.Pinned.run(Commands, What, Landings);
  else
    What.enqueue(Commands(), Blocking, Traced.event());
  // A write may still be under way when its source is free again.
  if (Blocking && !What.ToDevice)
    retireAll();
}

void Queue::moveInBackground(const Transfer &What, const Origin &For) {
  if (!Background())
    Background = makeCommands();
  cl::Event Ready = mark();
  cl::UserEvent Done(Owner.context());
  auto Run = [this, What, For, Ready, Done, Previous = LastTransfer]() mutable {
    orStop(For.Where, [&] {
      if (Previous.valid())
        std::exchange(Previous, {}).wait();
      sleepUntil(Ready);
      {
        Activity Traced(*this, What, For);
        Owner.Pinned.run(Background, What, Landings);
        Background.finish();
      }
      Done.setStatus(CL_COMPLETE);
    });
  };
  LastTransfer = runOnHelper(Run).share();
  Open.Transfers.push_back(LastTransfer);
  // Each has a thread, so that few may be outstanding.
  Open.Bytes += BytesPerBatch / 8;
  std::vector<cl::Event> Awaited = {Done};
  ++Enqueued;
  Commands.enqueueBarrierWithWaitList(&Awaited);
}

void Queue::copy(Place To, Place From, Int Bytes, const char *Name) {
  if (Bytes <= 0 || To == From)
    return;
  if (!From.Buffer) {
    upload(To, toPointer(From.Offset), Bytes, {{}, Name});
  } else if (!To.Buffer) {
    download(toPointer(To.Offset), From, Bytes, {{}, Name});
  } else {
    ++Enqueued;
    check(clEnqueueCopyBuffer(Commands(), From.Buffer, To.Buffer, From.Offset,
                              To.Offset, Bytes, 0, nullptr, nullptr),
          "clEnqueueCopyBuffer", Name);
  }
}

void Queue::zero(Place To, Int Bytes, const char *Name) {
  if (!To.Buffer) {
    finish();
    std::memset(toPointer(To.Offset), 0, Bytes);
    return;
  }
  const cl_ulong Zero = 0;
  size_t Width = (To.Offset | Bytes) % sizeof Zero ? 1 : sizeof Zero;
  ++Enqueued;
  check(clEnqueueFillBuffer(Commands(), To.Buffer, &Zero, Width, To.Offset,
                            Bytes, 0, nullptr, nullptr),
        "clEnqueueFillBuffer", Name);
}

void Queue::launch(cl_kernel Kernel, const accc_grid &Grid, const Origin &For) {
  // NVIDIA's driver takes more without a word, and its kernel then fails.
  if (std::ranges::max(Grid.groups) > std::numeric_limits<std::int32_t>::max())
    throwFault(CL_INVALID_GLOBAL_WORK_SIZE, "launching", For.Name);
  if (++Open.Launches > LaunchesPerBatch)
    closeFullBatch();
  size_t Global[3];
  size_t Local[3];
  for (int Axis = 0; Axis < 3; ++Axis) {
    Local[Axis] = Grid.items[Axis];
    Global[Axis] = Grid.groups[Axis] * Local[Axis];
  }
  Activity Traced(*this, Grid, For);
  ++Enqueued;
  // Programs make up for the offset of a part; see preambleFor.
  size_t Whole = Global[0];
  size_t Most =
      Owner.Info.HasNarrowGrids ? UINT32_MAX / Local[0] * Local[0] : Whole;
  for (size_t Offset[3] = {}; Offset[0] < Whole; Offset[0] += Most) {
    Global[0] = std::min(Most, Whole - Offset[0]);
    check(clEnqueueNDRangeKernel(Commands(), Kernel, 3,
                                 Offset[0] ? Offset : nullptr, Global, Local, 0,
                                 nullptr, Offset[0] ? nullptr : Traced.event()),
          "clEnqueueNDRangeKernel", For.Name);
  }
}

void Queue::publish(const cl::Buffer &Wrapper, Span Bytes) {
  // PoCL keeps no copy of such a buffer.
  if (Owner.Info.IsPocl)
    return;
  ++Enqueued;
  void *Mapped = Commands.enqueueMapBuffer(Wrapper, CL_FALSE, CL_MAP_READ, 0,
                                           Bytes.size());
  Commands.enqueueUnmapMemObject(Wrapper, Mapped);
}

void Queue::hold(std::shared_ptr<const void> Object, Int Bytes) {
  if (!isBusy())
    return;
  Open.Objects.push_back(std::move(Object));
  Open.Bytes += Bytes;
}

void Queue::noteHostWrite(Span Bytes) {
  auto Covers = [&](Span Noted) { return Noted.contains(Bytes); };
  if (!isBusy() || std::ranges::any_of(HostWrites, Covers))
    return;
  if (HostWrites.size() < MostHostWrites) {
    HostWrites.push_back(Bytes);
    return;
  }
  Span &Nearest = *std::ranges::min_element(HostWrites, {}, [&](Span Noted) {
    return Noted.hull(Bytes).size() - Noted.size();
  });
  Nearest = Nearest.hull(Bytes);
}

bool Queue::writesHost(Span Bytes) const {
  return std::ranges::any_of(HostWrites,
                             [&](Span Noted) { return Noted.overlaps(Bytes); });
}

void Queue::awaitHostWrites(Span Bytes) {
  if (writesHost(Bytes))
    finish();
}

cl::Event Queue::mark() {
  if (Shared || Marked != Enqueued) {
    Marker = cl::Event();
    Commands.enqueueMarkerWithWaitList(nullptr, &Marker);
    Commands.flush();
    Marked = Enqueued;
  }
  return Marker;
}

void Queue::waitFor(Queue &Other) {
  if (&Other == this || !Other.isBusy())
    return;
  if (!isAsync()) {
    Other.finish();
    return;
  }
  std::vector<cl::Event> Awaited = {Other.mark()};
  ++Enqueued;
  Commands.enqueueBarrierWithWaitList(&Awaited);
  for (Span Bytes : Other.HostWrites)
    noteHostWrite(Bytes);
}

void Queue::submit() {
  if (!isAsync()) {
    finish();
    return;
  }
  Commands.flush();
  closeFullBatch();
}

void Queue::closeFullBatch() {
  if (Open.Objects.size() < ObjectsPerBatch && Open.Bytes < BytesPerBatch &&
      Open.Launches < LaunchesPerBatch)
    return;
  Open.Done = mark();
  Closed.push_back(std::exchange(Open, {}));
  while (!Closed.empty() &&
         (Closed.size() > MostBatches || isComplete(Closed.front().Done)))
    retireOldest();
}

void Queue::retireOldest() {
  Closed.front().Done.wait();
  Closed.pop_front();
}

void Queue::retireAll() {
  Completed = Enqueued;
  Open.Objects.clear();
  Open.Transfers.clear();
  LastTransfer = {};
  Open.Bytes = Open.Launches = 0;
  Closed.clear();
  HostWrites.clear();
}

void Queue::finish() {
  if (!isBusy())
    return;
  check(clFinish(Commands()), "clFinish");
  retireAll();
}

void Queue::finish(std::unique_lock<std::recursive_mutex> &Lock) {
  if (!isBusy())
    return;
  Int Awaited = Enqueued;
  Lock.unlock();
  cl_int Status = clFinish(Commands());
  Lock.lock();
  check(Status, "clFinish");
  if (Enqueued == Awaited)
    retireAll();
}

bool Queue::poll() {
  if (!isBusy())
    return true;
  if (!isComplete(Marked == Enqueued ? Marker : mark()))
    return false;
  finish();
  return true;
}

} // namespace accc::runtime
