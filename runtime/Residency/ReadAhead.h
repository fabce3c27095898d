//===- ReadAhead.h - How much a touch of the host opens ---------*- C++ -*-===//

#ifndef ACCC_RUNTIME_RESIDENCY_READAHEAD_H
#define ACCC_RUNTIME_RESIDENCY_READAHEAD_H

#include "Support/Span.h"

namespace accc::runtime {

/// A lone touch opens one short stretch. One that goes on from an earlier
/// stretch, upwards or downwards, doubles it. So a pass over an array takes few
/// faults, and so does a pass by many threads.
class ReadAhead {
public:
  /// Takes in more of the pages around \p Pages that are like its first and its
  /// last.
  Span widen(Span Pages, Span Limits);
  /// After a region has protected the pages again.
  void forget() {
    Opened.clear();
    Touches = 0;
  }

private:
  std::vector<Span> Opened;
  Int Touches = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_RESIDENCY_READAHEAD_H
