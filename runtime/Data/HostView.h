//===- HostView.h - The device's values, for host code ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_HOSTVIEW_H
#define ACCC_RUNTIME_DATA_HOSTVIEW_H

#include "Data/Items.h"
#include "Device/Device.h"

namespace accc::runtime {

/// While the host runs a construct in a kernel's stead, the host's copies of
/// mapped data hold the device's values. Afterwards the device has what was
/// written, and the host has its own values again.
class HostView {
public:
  /// Holds the device's lock until it is closed, if it changed anything. The
  /// pointers that the construct's \p Clauses attach keep the host's values.
  HostView(Queue &On, const Site &Where, const std::vector<Mapping *> &Data,
           const Items &Clauses);
  /// Until this is called, the host's copies keep their own values.
  void show();
  void close();

private:
  struct Exchange {
    MappingRef Data;
    Span Bytes;
    std::string HostValues;
    /// Empty if they were the host's.
    std::string DeviceValues;
  };

  struct KeptPointer {
    Int Slot;
    Int HostValue;
    Int DeviceValue = 0;
  };

  void open(Mapping &Data, Span Bytes);
  void sendChanges(const Exchange &Done);
  void swap(Mapping &Data, Span Bytes);

  DeviceLock Lock;
  Queue &On;
  Site Where;
  std::vector<Exchange> Exchanges;
  std::vector<KeptPointer> Pointers;
  /// What is too large to keep twice: the device holds the host's values.
  std::vector<std::pair<MappingRef, Span>> Swapped;
  bool IsShown = false;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_HOSTVIEW_H
