//===- Attachments.h - The launch test for attached pointers ----*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_ATTACHMENTS_H
#define ACCC_RUNTIME_REGION_ATTACHMENTS_H

#include "Region/Overlap.h"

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

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_ATTACHMENTS_H
