//===- RequestDesk.h - The thread that serves requests ----------*- C++ -*-===//
//
// A request may come from a signal's handler, in any state of its thread. So it
// is only posted, and waited for. A thread of ours then calls the driver.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_RESIDENCY_REQUESTDESK_H
#define ACCC_RUNTIME_RESIDENCY_REQUESTDESK_H

#include "Support/PageStates.h"
#include "Trace/HostLines.h"

#include <condition_variable>
#include <functional>
#include <mutex>

namespace accc::runtime {

/// There is one at most, and it is never destroyed.
class RequestDesk {
public:
  /// A fault that it throws stops the program.
  using Handler = std::function<void(const Request &, const CallChain &)>;

  /// Returns null if the thread cannot write protected pages.
  static RequestDesk *open(Handler Serve);

  /// While a thread has the turn, only its own requests are served. It may take
  /// the turn again.
  void lock();
  void unlock();
  bool hasTurn() const;
  /// For a thread that has the turn, and will never return to where it took it.
  void abandonTurn();

private:
  struct Letter;

  explicit RequestDesk(Handler Serve) : Serve(std::move(Serve)) {}
  static void post(const Request &Wanted);
  void wake();
  bool tryToTakeTurn();
  void answer(Letter &Posted);
  [[noreturn]] void run();

  const Handler Serve;
  /// The latest comes first.
  std::atomic<Letter *> Inbox = nullptr;
  std::atomic<std::uint32_t> Wakings = 0;
  /// Letters that wait for the turn. They come before any region.
  std::atomic<int> Waiting = 0;
  std::mutex Mutex;
  std::condition_variable TurnEnded;
  bool IsTaken = false;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_RESIDENCY_REQUESTDESK_H
