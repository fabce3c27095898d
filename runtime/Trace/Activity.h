//===- Activity.h - Telling of what the runtime does ------------*- C++ -*-===//
//
// Each goes to ACC_NOTIFY, to the profile and to the tools of acc_callback.h.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_TRACE_ACTIVITY_H
#define ACCC_RUNTIME_TRACE_ACTIVITY_H

#include "Trace/Callbacks.h"
#include "Trace/Profile.h"

namespace accc::runtime {

/// Lives while one command is enqueued.
class Activity {
public:
  /// \p Async is the number of the queue.
  Activity(const Driver &On, int Async, bool ToDevice, Span Host,
           const Origin &For);
  /// \p On is null for the host's threads.
  Activity(const Driver *On, int Async, const accc_grid &Grid,
           const Origin &For);

  /// Where the command is to leave its event; null if none is wanted.
  OwnedEvent *event() { return Timed.event(); }

private:
  friend class PullActivity;

  Announcement Announced;
  profile::Timer Timed;
};

/// Lives while kept data comes back, for the directive \p Where; or, if that is
/// null, for the program's code at \p From.
class PullActivity {
public:
  PullActivity(const Driver &On, Span Host, const char *Name,
               const Location *Where, const CallChain &From);

private:
  Activity Download;
};

void notifyResidencyOff(const std::string &Cause);
/// Says once that an array moves with each run of its region.
void notifyPerRegion(const Origin &For, const char *Cause);
/// For a nest that runs in \p Count chunks of up to \p Step iterations.
void notifyChunks(const Location &Where, Int Count, Int Step, int Devices);
void notifyAskedWay(const Location &Where, std::string_view Nest,
                    std::string_view Way);
void notifySpareKernels(const Location &Where, int Items, Int LocalBytes);
void notifyPass(const Location &Where, int Threads);
/// \p Cause says why no device runs the region.
void notifyThreads(const Location &Where, int Count, const char *Cause);
void notifyHostFallback(const Location &Where, const char *Cause);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TRACE_ACTIVITY_H
