//===- PresentTable.h - A device's mappings, by address ---------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_PRESENTTABLE_H
#define ACCC_RUNTIME_DATA_PRESENTTABLE_H

#include "Data/Mapping.h"

#include <set>

namespace accc::runtime {

/// Holds mappings of host addresses and of device addresses. The two kinds of
/// address are taken to differ, as they do where devices reserve theirs in the
/// process's address space.
class PresentTable {
public:
  /// The mapping whose core holds \p Address.
  Mapping *find(Int Address) const;
  Mapping *findOnHost(Int Address) const { return findIn(HostSpace, Address); }
  Mapping *findOnDevice(Int Address) const;
  Mapping *findTail(Int Address) const;
  /// The host's mapping whose core or tail holds \p Address.
  Mapping *findHolder(Int Address) const;
  /// The mapping that a pointer leads to: by its target, or as element 0.
  Mapping *findTarget(Int Pointer) const;
  /// Those whose element 0 is at \p Base.
  std::vector<Mapping *> withBase(Int Base) const;
  /// Those whose cores overlap \p Bytes, in order.
  std::vector<Mapping *> overlapping(Span Bytes) const;
  std::vector<Mapping *> overlappingOnHost(Span Bytes) const;
  /// The addresses around \p Address that are in no mapping; empty if it is.
  Span gapAround(Int Address) const;
  std::vector<Mapping *> allOnHost() const;
  std::vector<Mapping *> all() const;
  /// The host address that device address \p Address stands for, or 0.
  Int hostAddressOf(Int Address) const;

  Mapping &insert(MappingRef New);
  /// Its memory lasts until the commands that may use it are complete.
  void erase(Mapping &Old, Queue &On);
  /// From now on, the device addresses of \p Data are found here too.
  Int deviceAddressOf(Mapping &Data, Int Address, Device &Owner);
  /// The program has such an address. Under CUDA, it may write there itself.
  void noteGivenAddress(const Device &Owner);

  bool empty() const { return HostSpace.empty() && DeviceSpace.empty(); }
  /// Whether some data is not in the host's memory.
  bool holdsCopies() const;
  bool hasHostMappings() const { return !HostSpace.empty(); }
  bool hasDeviceAddresses() const { return !DeviceSpace.empty(); }
  bool hasUserMappings() const { return !UserMappings.empty(); }
  Int nextSerial() const { return Serial + 1; }

  /// Some device memory was written, and it is not known which.
  void noteBlindWrite(const Queue &On) {
    ++BlindWrites;
    BlindWriters |= On.bit();
  }
  std::uint32_t blindWriters() const { return BlindWriters; }
  Int blindWrites() const { return BlindWrites; }

  void forgetEmptyRange(Int Base) {
    if (auto Found = EmptyRanges.find(Base); Found != EmptyRanges.end())
      EmptyRanges.erase(Found);
  }

  /// Element 0 of each array of which a clause has mapped no elements. Its name
  /// alone counts as present.
  std::multiset<Int> EmptyRanges;
  struct StaleTail {
    std::weak_ptr<Mapping> Data;
    Span Bytes;
    Queue *On;
    Location Where;
  };
  /// See Tails.h.
  std::vector<StaleTail> StaleTails;
  /// The user's own commands may write the data at any time.
  bool IsSharedWithUser = false;
  /// The program has asked for a device address, which any region may then use.
  bool HasGivenAddresses = false;
  /// Some attached pointer holds a host address.
  bool LacksAddresses = false;
  /// Rises whenever pointers on the device may come to lead elsewhere.
  Int PointerVersion = 0;

private:
  using Space = std::map<Int, MappingRef>;
  static Mapping *findIn(const Space &Mappings, Int Address);

  Space HostSpace;
  Space DeviceSpace;
  /// By element 0, and then by serial.
  std::map<std::pair<Int, Int>, Mapping *> ByBase;
  /// Those from acc_map_data, by device address.
  std::map<Int, Mapping *> UserMappings;
  Int Serial = 0;
  Int BlindWrites = 0;
  std::uint32_t BlindWriters = 0;
};

/// If so, the host's copy of some of \p Bytes may be stale. \p Table may be
/// null.
inline bool isPartlyMapped(Span Bytes, const PresentTable *Table) {
  return Table && !Bytes.empty() && !Table->overlappingOnHost(Bytes).empty();
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_PRESENTTABLE_H
