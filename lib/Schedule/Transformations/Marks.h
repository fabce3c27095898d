//===- Marks.h - Telling which statement makes an access --------*- C++ -*-===//
//
// A mark is a branch that is always taken. An access knows the guards around
// it, so a question about dependences can tell the marked statements apart.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_TRANSFORMATIONS_MARKS_H
#define ACCC_SCHEDULE_TRANSFORMATIONS_MARKS_H

#include "Analysis/Accesses.h"

#include <map>

namespace accc::schedule {

class Marks {
public:
  /// \p List under the next mark. They are numbered from 0.
  ir::Stmt around(ir::Body List);

  unsigned size() const { return Numbers.size(); }
  /// None if \p S is no mark.
  std::optional<unsigned> numberOf(const ir::Stmt &S) const;
  /// That of the innermost mark around \p A, if there is one.
  std::optional<unsigned> numberOf(const analysis::Access &A) const;

private:
  std::optional<unsigned> numberOf(const ir::ExprRef &Guard) const;

  std::map<ir::ExprRef, unsigned> Numbers;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_TRANSFORMATIONS_MARKS_H
