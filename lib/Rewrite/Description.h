//===- Description.h - A directive as data for the runtime ------*- C++ -*-===//
//
//   #pragma acc update self(a[0:n]) async(1)
//
// becomes
//
//   const accc_range accc_ranges_0[] = {{0, n, sizeof a[0], 0, 0}};
//   const accc_clause accc_clauses[] = {
//     {"a", ACCC_UPDATE_HOST, ACCC_AS_MAPPED, a, -1, 0, 1, accc_ranges_0},
//   };
//   const accc_directive accc_here = {__FILE__, "main", 7, ...};
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_DESCRIPTION_H
#define ACCC_REWRITE_DESCRIPTION_H

#include "Frontend/Reader.h"
#include "Rewrite/Text.h"

namespace accc::rewrite {

/// The sites of one directive, one for each instantiation.
using Instances = llvm::ArrayRef<const frontend::Site *>;

/// Declares `accc_here`. Only a compute construct's takes in its `if` clause.
/// \p Flags are added to those that follow from the directive.
Lines describe(const frontend::Unit &U, Instances Sites,
               frontend::RangeRule Ranges, Lines Flags = {});

} // namespace accc::rewrite

#endif // ACCC_REWRITE_DESCRIPTION_H
