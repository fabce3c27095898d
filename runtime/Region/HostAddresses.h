//===- HostAddresses.h - The host's addresses, for kernels ------*- C++ -*-===//
//
// An attached pointer holds a device address, so that kernels can follow it.
// Every other pointer that they meet holds the host's. So an array whose
// pointers they compare, subtract or copy is replaced by one with the host's.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_HOSTADDRESSES_H
#define ACCC_RUNTIME_REGION_HOSTADDRESSES_H

#include "Data/PresentTable.h"
#include "Region/RegionMemory.h"
#include "Region/Uses.h"

namespace accc::runtime {

/// The copies of one region.
class HostAddresses {
public:
  /// The launcher has read the pointer in \p Value, which may be a device
  /// address.
  void notePointer(const PresentTable &Table, char *Value);
  /// Kernels may compare attached pointers with such an address, and with the
  /// host's too. If so, returns true: the launcher is to start again, and gets
  /// the host's address in its place.
  bool startTranslating(std::span<const Use> Uses);
  bool isTranslating() const { return Translates; }
  bool needsCopy(const Use &Data, Device &Owner) const;
  /// Moves \p Data, which has a home, to a copy.
  void makeCopy(Use &Data, RegionMemory &Memory, Queue &On,
                const Location &Where);
  void writeBack(Queue &On, const Location &Where);

private:
  struct Copy {
    const Use *Data;
    /// Of the range that is written.
    std::string Before;
  };

  std::vector<Span> OnDevice;
  bool Translates = false;
  std::vector<Copy> Written;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_HOSTADDRESSES_H
