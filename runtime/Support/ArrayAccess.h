//===- ArrayAccess.h - What a region touches of one array -------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_ARRAYACCESS_H
#define ACCC_RUNTIME_SUPPORT_ARRAYACCESS_H

#include "Support/Span.h"
#include "accc_runtime.h"

#include <string>

namespace accc::runtime {

/// For ArrayAccess::Array, if it is a scalar.
constexpr int NoArray = -1;

/// An array of a region, or one row of one. Its ranges are addresses.
struct ArrayAccess {
  const char *Name = nullptr;
  Int Address = 0;
  Span Read;
  Span Write;
  /// Of accc_array_flag.
  unsigned Flags = 0;
  /// Its index among the launcher's arrays.
  int Array = 0;
  /// For a row: the offset of its pointer in the parent.
  Int Slot = 0;
  Int ElementBytes = 0;
  Int StoreBytes = 0;

  Span hull() const { return Read.hull(Write); }
  bool isRow() const { return Flags & ACCC_ROWS; }
  bool isFirstPrivate() const { return Flags & ACCC_FIRSTPRIVATE; }
  bool isUnsure() const { return Flags & ACCC_UNSURE; }
};

/// Of the element at \p Address.
Int indexOf(const ArrayAccess &Data, Int Address);
/// `name[index]` for the element at \p Address.
std::string nameElement(const ArrayAccess &Data, Int Address);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_ARRAYACCESS_H
