//===- Event.h - One entry of the profile -----------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_TRACE_EVENT_H
#define ACCC_RUNTIME_TRACE_EVENT_H

#include "Trace/Profile.h"

#include <iomanip>

namespace accc::runtime::profile {

/// One thing that took time. Its strings outlive the code that they name.
struct Event {
  Kind What;
  std::string File;
  std::string Function;
  int Line = 0;
  /// A variable, a kernel, or the cause of a host fallback.
  std::string Name;
  /// The thread or queue that it was on.
  std::string Track;
  bool IsOnDevice = false;
  /// In seconds, from the start of the program.
  double Start = 0;
  double Duration = 0;
  Int Bytes = 0;
  double Flops = 0;
  /// An upload of what the device was last sent, or last sent back.
  bool Repeated = false;
  acc_construct_t Construct = acc_construct_runtime_api;
};

inline const char *nameOf(Kind What) {
  static constexpr const char *Names[] = {"start-up", "build",      "region",
                                          "host run", "kernel",     "upload",
                                          "download", "pulled back"};
  return Names[int(What)];
}

inline std::string fixed(double Value, int Digits) {
  return concat(std::fixed, std::setprecision(Digits), Value);
}

} // namespace accc::runtime::profile

#endif // ACCC_RUNTIME_TRACE_EVENT_H
