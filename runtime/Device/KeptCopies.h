//===- KeptCopies.h - Copies that a device may give up ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_KEPTCOPIES_H
#define ACCC_RUNTIME_DEVICE_KEPTCOPIES_H

#include "Support/Span.h"

namespace accc::runtime {

/// What stays on a device with no directive, as the device sees it. Each method
/// needs the device's lock.
class KeptCopies {
public:
  virtual ~KeptCopies() = default;

  /// What makeRoom could give back to the pool.
  virtual Int spareBytes() const = 0;
  /// Sends home the copies used longest ago, until \p Bytes have been freed.
  virtual void makeRoom(Int Bytes) = 0;
  /// Makes the host's memory current. The device keeps its copies.
  virtual void updateHost() = 0;
  /// Sends all copies home for good, before the driver ends.
  virtual void leave() = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_KEPTCOPIES_H
