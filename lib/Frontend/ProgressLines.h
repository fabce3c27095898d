//===- ProgressLines.h - Output that only tells a loop's count --*- C++ -*-===//
//
//   #pragma acc region
//   for (int y = 0; y < h; y++) {
//     fprintf(stderr, "\r%5.2f%%", 100. * y / (h - 1));
//     ...
//   }
//
// Kernels can run such a loop without that line. The host then goes through the
// loop with the rest skipped, and so prints the same text.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_PROGRESSLINES_H
#define ACCC_FRONTEND_PROGRESSLINES_H

#include "Frontend/Unit.h"

namespace accc::frontend {

struct ProgressLines {
  ir::Location Loop;
  /// The expressions that print.
  std::vector<const clang::Expr *> Output;
  /// All that they and the loop's head read, apart from the counter. The region
  /// must not change these.
  std::vector<const clang::Expr *> Invariants;
  /// The rest of the loop's body lies between these entries of the log.
  size_t BeforeRest = 0, AfterRest = 0;
};

/// Those at the start and the end of the body of the loop that \p S governs.
std::optional<ProgressLines> findProgressLines(const Unit &U, const Site &S);

/// Lowers the construct with no output for \p Lines. An effect Unchanged has
/// their invariants.
ir::Region lowerWithout(const ProgressLines &Lines, const LoweringSite &Site);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_PROGRESSLINES_H
