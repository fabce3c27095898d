//===- Streams.cpp - The order of commands in CUDA's streams --------------===//

#include "CUDA/Streams.h"

namespace accc::runtime::cuda {

static bool isOpen(const Event *Gate) { return !Gate || !Gate->IsPending; }

void Streams::submit(Stream &On, Command Run, const Event *Gate) {
  std::unique_lock Lock(Mutex);
  On.Launches.end(On.Handle);
  if (On.Backlog.empty() && isOpen(Gate)) {
    // A copy of pageable memory may take long.
    Lock.unlock();
    return Run(On.Handle);
  }
  if (On.Backlog.empty())
    Held.push_back(&On);
  On.Backlog.emplace_back(Gate, std::move(Run));
}

void Streams::launch(Stream &On, Launch Next) {
  std::lock_guard Lock(Mutex);
  if (On.Backlog.empty())
    On.Launches.add(std::move(Next), On.Handle);
  else
    On.Backlog.emplace_back(nullptr,
                            std::bind_front(&Launch::run, std::move(Next)));
}

void Streams::flush(Stream &On) {
  std::lock_guard Lock(Mutex);
  On.Launches.end(On.Handle);
}

void Streams::issueAll(Stream &On) {
  std::unique_lock Lock(Mutex);
  On.Launches.end(On.Handle);
  Issued.wait(Lock, [&] { return On.Backlog.empty(); });
  if (On.Failure)
    std::rethrow_exception(std::exchange(On.Failure, nullptr));
}

bool Streams::issueBacklog(Stream &On) {
  size_t Before = On.Backlog.size();
  for (; !On.Backlog.empty() && isOpen(On.Backlog.front().first);
       On.Backlog.pop_front()) {
    // Those that wait for the commands behind it must not wait for ever.
    try {
      On.Backlog.front().second(On.Handle);
    } catch (const Fault &) {
      On.Failure = std::current_exception();
    }
  }
  return On.Backlog.size() < Before;
}

void Streams::signal(Event &Done) {
  std::lock_guard Lock(Mutex);
  Done.IsPending = false;
  // A command that is issued here may signal an event in its turn.
  if (std::exchange(IsIssuing, true))
    return;
  while (std::ranges::any_of(
      Held, [](Stream *Each) { return issueBacklog(*Each); })) {
  }
  std::erase_if(Held, [](const Stream *Each) { return Each->Backlog.empty(); });
  IsIssuing = false;
  Issued.notify_all();
}

void Streams::awaitIssue(const Event &Awaited) {
  if (!Awaited.IsPending)
    return;
  std::unique_lock Lock(Mutex);
  Issued.wait(Lock, [&] { return !Awaited.IsPending; });
}

} // namespace accc::runtime::cuda
