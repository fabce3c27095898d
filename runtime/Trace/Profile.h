//===- Profile.h - Recording where the time goes ----------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_TRACE_PROFILE_H
#define ACCC_RUNTIME_TRACE_PROFILE_H

#include "Support/Messages.h"

#include <memory>

namespace accc::runtime {

class Queue;

namespace profile {

enum class Kind { Start, Build, Region, HostRun, Launch, Upload, Download };

struct Record;

/// Times its own life; or, if it is given one, a command's event. It does
/// nothing unless a profile was asked for.
class Timer {
public:
  /// \p Data is what a transfer moves.
  Timer(Kind What, const Origin &For, const Queue *On = nullptr,
        Span Data = {});
  Timer(const Timer &) = delete;
  ~Timer();

  cl_event *event();
  /// For a region that ran on the device: the bytes of its footprints, and its
  /// estimated operations.
  void setWork(Int Bytes, double Operations);
  void cancel();

private:
  std::unique_ptr<Record> Timed;
  double OverheadBefore = 0;
};

/// Reads all events, while the drivers can still be asked.
void collectEvents();

} // namespace profile

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TRACE_PROFILE_H
