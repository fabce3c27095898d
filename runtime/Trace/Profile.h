//===- Profile.h - Recording where the time goes ----------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_TRACE_PROFILE_H
#define ACCC_RUNTIME_TRACE_PROFILE_H

#include "Driver/Driver.h"
#include "Trace/HostLines.h"

#include <memory>

namespace accc::runtime {

namespace profile {

enum class Kind {
  Start,
  Build,
  Region,
  HostFallback,
  Launch,
  Upload,
  Download,
  /// In the summary, a download that the program's own code has caused.
  Pull
};

struct Record;

/// Times its own life; or, if it is given one, a command's event. It does
/// nothing unless a profile was asked for.
class Timer {
public:
  /// A command is in queue \p Async of \p On. \p Data is what a transfer moves.
  Timer(Kind What, const Origin &For, const Driver *On = nullptr,
        int Async = ACCC_ASYNC_SYNC, Span Data = {});
  Timer(const Timer &) = delete;
  ~Timer();

  /// Null if the command needs none. It is called once at most.
  OwnedEvent *event();
  /// For a region: the \p Offsets that it touches of \p Array, for advice.
  void noteArray(const accc_array &Array, Span Offsets, bool Writes);
  /// For a download that the program's own code has caused.
  void noteCallers(const CallChain &From);
  void cancel();

private:
  std::unique_ptr<Record> Timed;
  double OverheadBefore = 0;
};

/// Says what this thread's next launch does.
void expectWork(double Flops, double Bytes);

/// Reads all events, while the drivers can still be asked.
void collectEvents();

} // namespace profile

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TRACE_PROFILE_H
