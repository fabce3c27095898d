//===- LinkTable.h - The addresses that kernels may follow ------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_LINKTABLE_H
#define ACCC_RUNTIME_REGION_LINKTABLE_H

#include "Support/Span.h"
#include "accc_runtime.h"

#include <span>

namespace accc::runtime {

/// Data that a region uses by name. Links must not write it, nor read what is
/// written of it.
struct NamedData {
  const char *Name;
  Span Bytes;
  /// Of element 0.
  Int Address;
  accc_fields Fields;
};

/// \p Reachable, cut where \p Named begin and end. All shifts are 0.
std::vector<accc_stretch> makeStretches(const std::vector<Span> &Reachable,
                                        std::vector<NamedData> Named);
/// The words of an accc_links, and of \p Stretches after it.
std::vector<Int> makeLinkTable(std::span<const accc_stretch> Stretches);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_LINKTABLE_H
