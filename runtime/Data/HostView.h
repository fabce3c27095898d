//===- HostView.h - The device's values, for host code ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_HOSTVIEW_H
#define ACCC_RUNTIME_DATA_HOSTVIEW_H

#include "Data/AddressView.h"
#include "Data/Items.h"
#include "Device/Device.h"

#include <optional>

namespace accc::runtime {

/// While the host runs a construct in a kernel's stead, the host's copies of
/// mapped data hold the device's values. Afterwards the device has what was
/// written, and the host has its own values again.
///
/// Another thread may be working on the host's copy of data that it has mapped.
/// Of that, only what the device has yet to return is exchanged. What changes
/// in the rest is kept in both copies, as if the memory were shared.
class HostView {
public:
  struct Reach {
    /// The construct may touch any of the data, and other threads the rest.
    bool IsGuess = false;
    bool ShowsAddresses = false;
  };

  /// Holds the device's lock until it is closed, if it changed anything. The
  /// pointers that the construct's \p Clauses attach keep the host's values.
  HostView(Queue &On, const Site &Where, const std::vector<Mapping *> &Data,
           const Items &Clauses, Reach Scope);
  bool showsAllAddresses() const {
    return Addresses && Addresses->isComplete();
  }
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

  /// A page that is left as the host has it.
  struct WatchedPage {
    Span Bytes;
    size_t Hash;
  };

  /// Returns the parts that must be shown all the same.
  std::vector<Span> watch(Mapping &Data, Span Bytes);
  void sendWatchedChanges();
  void open(Mapping &Data, Span Bytes);
  void sendChanges(const Exchange &Done);
  void swap(Mapping &Data, Span Bytes);

  DeviceLock Lock;
  Queue &On;
  Site Where;
  bool ShowsAll;
  std::vector<Exchange> Exchanges;
  std::vector<KeptPointer> Pointers;
  /// What is too large to keep twice: the device holds the host's values.
  std::vector<std::pair<MappingRef, Span>> Swapped;
  std::vector<std::pair<MappingRef, std::vector<WatchedPage>>> Watched;
  std::optional<AddressView> Addresses;
  bool IsShown = false;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_HOSTVIEW_H
