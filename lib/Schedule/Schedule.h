//===- Schedule.h - Deciding how a region runs ------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_SCHEDULE_H
#define ACCC_SCHEDULE_SCHEDULE_H

#include "Schedule/Plan.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace accc::schedule {

struct Draft;

/// Called after each step.
using StepObserver =
    llvm::function_ref<void(llvm::StringRef Name, bool Changed, const Draft &)>;

/// Plans a normalized region, and adds the variables that it needs to \p R,
/// which must outlive the plan. Never fails: at worst the plan is to stay on
/// the host, with a remark that says why.
Plan plan(ir::Region &R, const Options &Opts, StepObserver AfterStep);

/// In the order in which they run.
std::vector<llvm::StringRef> stepNames();

/// Prints what the latest step has written: the region, its outline or its
/// plan.
void print(const Draft &D, llvm::raw_ostream &OS);
/// The first fault in that. Empty if there is none.
std::string verify(const Draft &D);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_SCHEDULE_H
