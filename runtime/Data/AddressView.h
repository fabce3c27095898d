//===- AddressView.h - A device's addresses, for host code ------*- C++ -*-===//
//
// Drivers keep the addresses of a device's memory free in the process. So
// during a host fallback, pages at those very addresses can hold the device's
// values.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DATA_ADDRESSVIEW_H
#define ACCC_RUNTIME_DATA_ADDRESSVIEW_H

#include "Data/Mapping.h"
#include "Support/BorrowedPages.h"

namespace accc::runtime {

/// The caller holds the device's lock, and has waited for its queues.
class AddressView {
public:
  AddressView(Queue &On, const Location &Where);

  /// Whether host code can use every address.
  bool isComplete() const { return IsComplete; }
  /// Gives the device what was written.
  void close();

private:
  /// Whether the host reaches the buffer itself, as on a CPU device.
  bool isInPlace(Mapping &Data);

  Queue &On;
  Location Where;
  BorrowedPages Pages;
  std::vector<MappingRef> Copied, InPlace;
  bool IsComplete = true;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_ADDRESSVIEW_H
