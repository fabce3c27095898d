//===- Areas.h - The process's address space --------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_AREAS_H
#define ACCC_RUNTIME_SUPPORT_AREAS_H

#include "Support/Span.h"

namespace accc::runtime {

struct Area {
  Span Pages;
  bool IsReadable;
  /// It has no access and no file, and so only keeps others away.
  bool IsReservation;
  /// Who else may write it. A device's own mappings do not count.
  enum Sharing {
    WithNobody,
    WithRelatives,
    WithAnyProcess
  } Shared = WithNobody;
};

/// In order. Pages whose data is on a device count as readable. It takes some
/// hundred microseconds.
std::vector<Area> listAreas();
/// The same for those that can be read, with neighbours joined.
std::vector<Span> listReadableRuns();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_AREAS_H
