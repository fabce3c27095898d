//===- Streams.h - The order of commands in CUDA's streams ------*- C++ -*-===//
//
// A stream that waited on the device for the host could deadlock: it may share
// its channel with the stream that the host needs first. So commands behind an
// event of the host's wait on the host, and whoever signals it issues them.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_CUDA_STREAMS_H
#define ACCC_RUNTIME_CUDA_STREAMS_H

#include "CUDA/Chains.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>

namespace accc::runtime::cuda {

using Clock = std::chrono::steady_clock;

struct Event {
  std::atomic<int> Owners = 1;
  /// Until the host has signalled it, or its command has been issued.
  std::atomic<bool> IsPending = true;
  /// Both are null in one of the host's, and Start unless it is timed.
  CUevent Start = nullptr, End = nullptr;
  Clock::time_point Enqueued;
};

struct Stream;

/// Those of one device. The caller is in its context.
class Streams {
public:
  using Command = std::function<void(CUstream)>;

  /// \p Run is called once \p Gate, unless that is null, is pending no more.
  void submit(Stream &On, Command Run, const Event *Gate = nullptr);
  void launch(Stream &On, Launch Next);
  /// Issues what need not wait.
  void flush(Stream &On);
  /// Returns once all the commands so far are issued, or throws the fault of
  /// one.
  void issueAll(Stream &On);
  /// \p Done is pending no more.
  void signal(Event &Done);
  void awaitIssue(const Event &Awaited);

private:
  /// Returns whether it could issue anything.
  static bool issueBacklog(Stream &On);

  std::recursive_mutex Mutex;
  std::condition_variable_any Issued;
  /// Those with a backlog.
  std::vector<Stream *> Held;
  bool IsIssuing = false;
};

struct Stream {
  /// The first is the second, unless the user has given another.
  CUstream Handle, Own;
  bool IsTimed;
  Chain Launches = {};
  std::deque<std::pair<const Event *, Streams::Command>> Backlog = {};
  /// Of a command of the backlog.
  std::exception_ptr Failure = nullptr;
};

} // namespace accc::runtime::cuda

#endif // ACCC_RUNTIME_CUDA_STREAMS_H
