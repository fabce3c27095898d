//===- Attachments.h - Attached pointers in a region's arrays ---*- C++ -*-===//
//
// An attached pointer holds a device address, so that kernels can follow it.
// Every other pointer that they meet holds the host's. So an array whose
// pointers they compare, subtract or copy is replaced by one with the host's.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_ATTACHMENTS_H
#define ACCC_RUNTIME_REGION_ATTACHMENTS_H

#include "Region/Overlap.h"
#include "Region/Temporaries.h"

namespace accc::runtime {

/// What could go wrong if kernels followed attached pointers unchecked. Each is
/// the name of some rows, or null.
struct Hazards {
  /// They may overlap each other or other rows, and some are written.
  const char *SharedByRows = nullptr;
  /// The same, with an array that kernels reach directly.
  const char *SharedWithArray = nullptr;
  /// The same, with a scalar or an array of which kernels get a copy.
  const char *SharedWithCopy = nullptr;
  /// Their pointers are of the wrong kind for what kernels do with them.
  const char *WrongAddresses = nullptr;
};

/// Tables in the device's own memory have to be read first, so that is done
/// only if \p ReadsTables.
Hazards findHazards(std::span<const accc_array> Arrays,
                    std::span<const Use> Uses,
                    std::span<const ScalarUse> Scalars, bool ReadsTables,
                    Queue &On, const Location &Where);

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
  void makeCopy(Use &Data, Temporaries &Memory, Queue &On,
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

#endif // ACCC_RUNTIME_REGION_ATTACHMENTS_H
