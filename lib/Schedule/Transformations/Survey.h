//===- Survey.h - A pass over the data ahead of a loop ----------*- C++ -*-===//
//
// The pass is a slice of the loop that writes no memory. What it finds out lets
// the loop itself run in parallel.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_TRANSFORMATIONS_SURVEY_H
#define ACCC_SCHEDULE_TRANSFORMATIONS_SURVEY_H

#include "Schedule/Planner.h"

namespace accc::schedule {

/// Whether nothing in the For \p Loop rules out a survey.
bool maySurvey(const ir::Stmt &Loop);

/// The part of \p Loop that sets \p Wanted, if it can run ahead of the loop,
/// and reads none of \p Stale.
std::optional<ir::Body> survey(Planner &P, ir::Stmts Loop,
                               const ir::VarSet &Wanted,
                               const ir::ArraySet &Stale);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_TRANSFORMATIONS_SURVEY_H
