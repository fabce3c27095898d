//===- Ranges.h - The ranges of a clause, written as C ----------*- C++ -*-===//

#ifndef ACCC_REWRITE_RANGES_H
#define ACCC_REWRITE_RANGES_H

#include "Frontend/Directive.h"

#include "llvm/ADT/StringRef.h"

namespace accc::rewrite {

/// The number of elements in \p R, and the index of the first, as accc_int.
/// \p Whole counts the elements of the dimension.
std::string lengthOf(const frontend::Range &R, bool Inclusive,
                     llvm::StringRef Whole);
std::string firstOf(const frontend::Range &R);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_RANGES_H
