//===- HostView.h - The device's values, for host code ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_HOSTVIEW_H
#define ACCC_RUNTIME_DATA_HOSTVIEW_H

#include "Data/AddressView.h"
#include "Data/Environment.h"
#include "Data/Items.h"

#include <optional>

namespace accc::runtime {

/// During a host fallback, the host's copies of mapped data hold the device's
/// values. Afterwards the device has what was written, and the host has its own
/// values again.
///
/// Another thread may be working on the host's copy of data that it has mapped.
/// Of that, only what the device has yet to return is exchanged. What changes
/// in any of it is kept in both copies, as if the memory were shared.
class HostView {
public:
  struct Coverage {
    /// The construct may touch any of the data, and other threads the rest.
    bool IsGuess = false;
    bool ShowsAddresses = false;
  };

  /// Borrows the device until it is closed, if it changed anything. The
  /// pointers that the construct's \p Clauses attach keep the host's values.
  HostView(Queue &On, const Location &Where, const std::vector<Mapping *> &Data,
           const Items &Clauses, Coverage Scope);
  bool showsAllAddresses() const {
    return Addresses && Addresses->isComplete();
  }
  /// Until this is called, the host's copies keep their own values.
  void show();
  void close();

  // For the directives of threads that have joined the loan.
  /// Both copies are to get the values that the host now has in \p Bytes.
  void merge(Mapping &Data, Span Bytes);
  /// The same, with the host's own values where nothing has changed them.
  void mergeFromHost(Mapping &Data, Span Bytes);
  /// Before \p Data leaves the device.
  void drop(const Mapping &Data) { giveBack(&Data); }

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

  struct Part {
    MappingRef Data;
    Span Bytes;
  };

  /// A page that another thread may write.
  struct WatchedPage : Part {
    size_t Hash;
  };

  bool isOthers(const Mapping &Data) const {
    return ShowsAll && Data.Maker != Lender;
  }
  /// Returns the parts that must be shown all the same.
  std::vector<Span> watchReturned(Mapping &Data, Span Bytes);
  void watch(Mapping &Data, Span Bytes);
  void open(Mapping &Data, Span Bytes);
  void sendChanges(const Exchange &Done);
  void swap(Mapping &Data, Span Bytes);
  std::vector<Span> unmerged(const MappingRef &Data, Span Bytes) const;
  /// Puts the host's own values back in \p Bytes.
  void restore(const Exchange &Done, Span Bytes, bool KeepsChanges) const;
  /// Of all data, if \p Only is null.
  void giveBack(const Mapping *Only);

  /// Held but for the time in which the data is shown.
  DeviceLock Lock;
  Queue &On;
  Location Where;
  bool ShowsAll;
  std::thread::id Lender = std::this_thread::get_id();
  std::vector<Exchange> Exchanges;
  std::vector<KeptPointer> Pointers;
  /// What is too large to keep twice: the device holds the host's values.
  std::vector<Part> Swapped;
  std::vector<WatchedPage> Watched;
  std::map<MappingRef, std::vector<Span>> Merged;
  std::optional<AddressView> Addresses;
  bool IsShown = false;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_HOSTVIEW_H
