//===- Mentions.h - What a data clause could name ---------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_MENTIONS_H
#define ACCC_FRONTEND_MENTIONS_H

#include "Frontend/Unit.h"

#include "llvm/ADT/StringMap.h"

namespace accc::frontend {

/// A variable or a member that a statement names, and does not declare.
struct Mention {
  enum Form {
    /// Its name alone stands for all its elements.
    Whole,
    /// It needs a range.
    Pointer,
    Other,
  };
  Form Kind = Other;
  /// What a pointer points at is `RowScale` times the `RowLength`s elements.
  int64_t RowScale = 1;
  std::vector<std::string> RowLength = {};
  /// A line where code that stays on the host can reach it, or 0.
  unsigned HostLine = 0;
};

/// By their paths, as `u` or `grid->cells`. \p OnHost are the places in the
/// statement of \p S whose code the compiler cannot follow; if one lies
/// elsewhere, nothing is known and the answer is empty.
llvm::StringMap<Mention> mentionsIn(const Unit &U, const Site &S,
                                    llvm::ArrayRef<ir::Location> OnHost);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_MENTIONS_H
