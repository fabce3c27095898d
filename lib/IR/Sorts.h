//===- Sorts.h - Sorts as loops ---------------------------------*- C++ -*-===//
//
// A bottom-up merge sort is right wherever it stands, and each of its passes is
// a parallel loop:
//
//   while width < count:
//     for k in [0, count): ..; buffer[..] = data[k]
//     for k in [0, count): ..; data[..] = buffer[k]
//     width *= 4
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_SORTS_H
#define ACCC_IR_SORTS_H

#include "IR/Region.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace accc::ir {

/// What the report and the kernels call a sort's second copy of its elements.
inline constexpr char SortBufferName[] = "sorted range";

/// How a merge sort handles its elements. Indices are I64s.
struct SortedElements {
  enum Side { Data, Buffer };

  ExprRef Count;
  /// Whether A comes before B. Statements that this takes are added to Out.
  llvm::function_ref<ExprRef(Side In, const ExprRef &A, const ExprRef &B,
                             Body &Out)>
      IsLess;
  /// Copies an element to the index Target of the other side.
  llvm::function_ref<Body(Side From, const ExprRef &Index,
                          const ExprRef &Target)>
      Move;
};

/// Equal elements keep their order.
Body mergeSort(const SortedElements &Elements, const Location &Where,
               Symbols &Names);

/// \p List with a merge sort for each Sort. The region must be in normal form.
Body withMergeSorts(Body List, Symbols &Names);

/// The Load of the key at the I64 \p Index.
ExprRef keyAt(const Sort &Keys, const ExprRef &Index);

/// Whether some node of \p List passes \p Test. A Sort counts as holding a
/// comparison of its keys.
bool anyOperation(llvm::ArrayRef<Stmt> List,
                  llvm::function_ref<bool(const Expr &)> Test);

/// A loop that reads and writes the same places as the Sort \p S, for analysis.
Stmt loopOverKeys(const Stmt &S);

} // namespace accc::ir

#endif // ACCC_IR_SORTS_H
