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

} // namespace

void sleepUntil(const OwnedEvent &Event) {
  constexpr std::chrono::microseconds Nap(30);
  while (!Event.driver().isComplete(Event))
    std::this_thread::sleep_for(Nap);
}

Queue::Queue(Device &Owner, int Number)
    : Owner(Owner), Number(Number), Commands(makeCommands()) {}

OwnedQueue Queue::makeCommands() const {
  Driver &Calls = Owner.startedDriver();
  return setUpDriver([&] { return Calls.createQueue(settings().Profile); });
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

/// For read-only memory: stores only the bytes that differ, so that the program
/// crashes only where its own loop would.
void Queue::fetchIfDifferent(char *To, Place From, Int Bytes,
                             const Origin &For) {
  std::string Values(std::min(Bytes, StagedBytes), 0);
  for (Span Piece : piecesOf({0, Bytes}, StagedBytes)) {
    fetch(Values.data(), From + Piece.Begin, Piece.size(), For);
    ++Landings;
    copyChanged(To + Piece.Begin, Values.data(), To + Piece.Begin,
                Piece.size());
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

driver::Buffer Queue::endCounter() {
  if (!EndCounter)
    EndCounter = Owner.startedDriver().allocateWith(
        std::array<char, sizeof(std::uint32_t)>{});
  return EndCounter;
}

driver::Buffer Queue::missBuffer() {
  if (!MissBuffer)
    MissBuffer = Owner.startedDriver().allocateWith(
        std::array<char, ACCC_MISS_BUFFER_BYTES>{});
  return MissBuffer;
}

void Queue::fetch(void *To, Place From, Int Bytes, const Origin &For) {
  move({false, static_cast<char *>(To), From, Bytes, For.Name}, true, For);
}

void Queue::fetchResults(void *To, Place From, Int Bytes, const Origin &For) {
  if (!Owner.Info.Capability || Bytes > PageBytes)
    return fetch(To, From, Bytes, For);
  // With NVIDIA's driver, this ends sooner than a read that blocks.
  if (!Results.Memory)
    Results = Owner.driver().pin(Commands, PageBytes);
  move({false, Results.Memory, From, Bytes, For.Name}, false, For);
  finish();
  std::memcpy(To, Results.Memory, Bytes);
}

void Queue::fetchLater(void *To, Place From, Int Bytes, const Origin &For) {
  move({false, static_cast<char *>(To), From, Bytes, For.Name},
       Bytes >= PinnedTransfers::LeastBytes, For);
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
  openForHost(What.onHost(), !What.ToDevice, &For.Where);
  if (!What.At.Buffer) {
    finish();
    char *There = toPointer(What.At.Offset);
    std::memmove(What.ToDevice ? There : What.Host,
                 What.ToDevice ? What.Host : There, What.Bytes);
    return;
  }
  bool IsLarge = What.Bytes >= PinnedTransfers::LeastBytes;
  // Under CUDA, the user's commands would overtake those that wait for a
  // helper.
  if (IsLarge && !Blocking && !(Shared && Owner.driver().sharesAddresses())) {
    moveInBackground(What, For);
    return;
  }
  // A driver may read pageable memory as soon as an upload is enqueued, before
  // the downloads ahead of it have arrived.
  if ((IsLarge && (isAsync() || !What.ToDevice)) ||
      (What.ToDevice && writesHost(What.onHost())))
    finish();
  Activity Traced(Owner.driver(), Number, What.ToDevice, What.onHost(), For);
  ++Enqueued;
  if (IsLarge)
    Owner.Pinned.run(Commands, What, Landings);
  else
    What.enqueue(Commands, Blocking, Traced.event());
  // A write may still be running when its source is free again.
  if (Blocking && !What.ToDevice)
    retireAll();
}

void Queue::moveInBackground(const Transfer &What, const Origin &For) {
  if (!Background)
    Background = makeCommands();
  OwnedEvent Ready = mark();
  OwnedEvent Done = Owner.startedDriver().createEvent();
  auto Run = [this, What, For, Ready, Done, Previous = LastTransfer]() mutable {
    orStop(For.Where, [&] {
      if (Previous.valid())
        std::exchange(Previous, {}).wait();
      sleepUntil(Ready);
      {
        Activity Traced(Owner.driver(), Number, What.ToDevice, What.onHost(),
                        For);
        Owner.Pinned.run(Background, What, Landings);
        Owner.driver().finish(Background);
      }
      Owner.driver().signal(Done);
    });
  };
  LastTransfer = runOnHelper(Run).share();
  Open.Transfers.push_back(LastTransfer);
  // Each has a thread, so that few may be outstanding.
  Open.Bytes += BytesPerBatch / 8;
  ++Enqueued;
  Owner.driver().holdUntil(Commands, Done);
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
    Owner.driver().copy(Commands, To, From, Bytes, Name);
  }
}

void Queue::zero(Place To, Int Bytes, const char *Name) {
  if (!To.Buffer) {
    finish();
    std::memset(toPointer(To.Offset), 0, Bytes);
    return;
  }
  ++Enqueued;
  Owner.driver().zero(Commands, To, Bytes, Name);
}

void Queue::launch(driver::Kernel Kernel, const accc_grid &Grid,
                   const Origin &For) {
  // NVIDIA's driver takes more without a word, and its kernel then fails.
  if (std::ranges::max(Grid.groups) > std::numeric_limits<std::int32_t>::max())
    throw Owner.driver().faultFor(Refusal::GridTooLarge, For.Name);
  if (++Open.Launches > LaunchesPerBatch)
    closeFullBatch();
  Activity Traced(&Owner.driver(), Number, Grid, For);
  ++Enqueued;
  Owner.driver().launch(Commands, Kernel, Grid, Traced.event(), For.Name);
}

void Queue::publish(driver::Buffer Wrapper, Span Bytes) {
  Enqueued += Owner.driver().publish(Commands, Wrapper, Bytes.size());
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

OwnedEvent Queue::mark() {
  if (Shared || Marked != Enqueued) {
    Marker = Owner.driver().mark(Commands);
    Owner.driver().flush(Commands);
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
  OwnedEvent Awaited = Other.mark();
  ++Enqueued;
  Owner.driver().holdUntil(Commands, Awaited);
  for (Span Bytes : Other.HostWrites)
    noteHostWrite(Bytes);
}

void Queue::submit() {
  if (!isAsync()) {
    finish();
    return;
  }
  Owner.driver().flush(Commands);
  closeFullBatch();
}

void Queue::closeFullBatch() {
  if (Open.Objects.size() < ObjectsPerBatch && Open.Bytes < BytesPerBatch &&
      Open.Launches < LaunchesPerBatch)
    return;
  Open.Done = mark();
  Closed.push_back(std::exchange(Open, {}));
  while (!Closed.empty() && (Closed.size() > MostBatches ||
                             Owner.driver().isComplete(Closed.front().Done)))
    retireOldest();
}

void Queue::retireOldest() {
  Owner.driver().wait(Closed.front().Done, nullptr);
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
  Owner.driver().finish(Commands);
  retireAll();
}

void Queue::finish(std::unique_lock<std::recursive_mutex> &Lock) {
  if (!isBusy())
    return;
  Int Awaited = Enqueued;
  Lock.unlock();
  try {
    Owner.driver().finish(Commands);
  } catch (...) {
    Lock.lock();
    throw;
  }
  Lock.lock();
  if (Enqueued == Awaited)
    retireAll();
}

void Queue::drain() noexcept {
  try {
    Owner.driver().finish(Commands);
  } catch (...) {
    return;
  }
}

bool Queue::poll() {
  if (!isBusy())
    return true;
  if (!Owner.driver().isComplete(Marked == Enqueued ? Marker : mark()))
    return false;
  finish();
  return true;
}

} // namespace accc::runtime
