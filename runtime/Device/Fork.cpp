//===- Fork.cpp - What a child of fork has of its parent's devices --------===//

#include "Device/Fork.h"
#include "Guard/Signals.h"
#include "Support/Caller.h"
#include "Support/Threads.h"

#include <pthread.h>

namespace accc::runtime {

namespace {

/// A part of a buffer, read into the host's memory.
struct Copy {
  driver::Buffer Buffer;
  Span Offsets;
  std::unique_ptr<char[]> Values;

  std::pair<driver::Buffer, Int> key() const { return {Buffer, Offsets.Begin}; }
};

/// What the forking thread keeps from before the fork until after it.
struct Snapshot {
  std::vector<Device *> Locked;
  std::vector<Copy> Copies;
  /// Empty unless a device could not be read.
  std::string Failure;
};

std::atomic<std::deque<Device> *> AllDevices = nullptr;
thread_local Snapshot *Pending = nullptr;
bool Forked = false;
/// In a child. Never freed, since mappings lead into it.
const Snapshot *Inherited = nullptr;

void readDevice(Device &Source, std::vector<Copy> &Copies) {
  Source.finishAll();
  if (!Source.Data)
    return;
  std::map<driver::Buffer, std::vector<Span>> Used;
  Source.Data->forEachCopy([&](Place &At, Int Bytes) {
    Used[At.Buffer].push_back(Span::at(At.Offset, Bytes));
  });
  for (const auto &[Buffer, Parts] : Used)
    for (Span Part : coalesce(Parts)) {
      auto Values = std::make_unique_for_overwrite<char[]>(Part.size());
      Source.syncQueue().fetch(Values.get(), {Buffer, Part.Begin}, Part.size(),
                               {{.Function = "fork"}});
      Copies.push_back({Buffer, Part, std::move(Values)});
    }
}

void prepare() {
  // A driver may fork to run its linker, while a region waits for that.
  if (Forked || !AllDevices || actsAsHelper() || isStoppingAfterFault())
    return;
  HandlersHeld Meanwhile;
  Pending = new Snapshot;
  for (Device &Each : *AllDevices) {
    Each.lock().release();
    Pending->Locked.push_back(&Each);
    if (Each.Kept)
      orStop({.Function = "fork"}, [&] { Each.Kept->updateHost(); });
    try {
      if (Each.isStarted()) {
        Each.syncQueue();
        readDevice(Each, Pending->Copies);
      }
    } catch (const std::exception &Error) {
      Pending->Failure = explain(Error);
    }
  }
  std::ranges::sort(Pending->Copies, {}, &Copy::key);
}

void resumeParent() {
  if (std::unique_ptr<Snapshot> Done{std::exchange(Pending, nullptr)})
    for (Device *Each : Done->Locked)
      Each->unlock();
}

Place placeOfCopy(Place Original) {
  const Copy &Holder = *std::prev(std::ranges::upper_bound(
      Inherited->Copies, std::pair(Original.Buffer, Original.Offset), {},
      &Copy::key));
  return {nullptr, toAddress(Holder.Values.get()) + Original.Offset -
                       Holder.Offsets.Begin};
}

void resumeChild() {
  Forked = true;
  if (!Pending)
    return;
  Inherited = std::exchange(Pending, nullptr);
  for (Device *Each : Inherited->Locked) {
    Each->orphan();
    if (Each->Data && Inherited->Failure.empty())
      Each->Data->forEachCopy([](Place &At, Int) { At = placeOfCopy(At); });
  }
}

} // namespace

void keepDataAcrossFork(std::deque<Device> &Devices) {
  AllDevices = &Devices;
  // Handlers that prepare run in reverse, so this one comes before a driver's.
  pthread_atfork([] { asGuest(prepare); }, [] { asGuest(resumeParent); },
                 resumeChild);
}

void noticeForks() {
  pthread_atfork(nullptr, nullptr, [] { Forked = true; });
}

bool isForked() { return Forked; }

bool isCutOffByFork() {
  if (!Forked)
    return false;
  if (Inherited && !Inherited->Failure.empty() && !isStopping())
    stop({},
         "a process made by fork cannot have the data that its parent has "
         "on the device: " +
             Inherited->Failure,
         acc_error_execution);
  warn({}, "a process made by fork cannot use its parent's device; regions "
           "run on the host");
  return !Inherited || Inherited->Copies.empty() || !Inherited->Failure.empty();
}

} // namespace accc::runtime
