//===- Profile.h - A run, as ACCC_PROFILE recorded it -----------*- C++ -*-===//

#ifndef ACCC_REPORT_PROFILE_H
#define ACCC_REPORT_PROFILE_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>

namespace accc::report {

enum class Activity { Start, Build, Region, HostRun, Kernel, Upload, Download };

struct Event {
  Activity What;
  /// A kernel, a variable, or the cause of a run on the host.
  llvm::StringRef Name;
  llvm::StringRef File;
  unsigned Line;
  /// The thread or the queue.
  int64_t Track;
  /// In seconds.
  double Start, Duration;
  double Bytes, Operations;
};

/// The sums of some events.
struct Total {
  size_t Count = 0;
  double Seconds = 0, Bytes = 0, Operations = 0;

  void add(const Event &E) {
    ++Count;
    Seconds += E.Duration;
    Bytes += E.Bytes;
    Operations += E.Operations;
  }
};

/// What `accc-info --peaks` measured, for a second.
struct Peaks {
  std::string Device;
  double Bytes, Floats, Doubles;
};

struct Profile {
  /// By their starts.
  std::vector<Event> Events;
  std::map<int64_t, std::string> TrackNames;
  std::optional<Peaks> Limits;
  /// What the events' strings point into.
  llvm::StringSet<> Strings;

  /// Adds a trace, or a file of peaks.
  llvm::Error read(llvm::StringRef Path);
  /// The end of the last event.
  double end() const;
};

} // namespace accc::report

#endif // ACCC_REPORT_PROFILE_H
