//===- Pipeline.h - The passes that a region goes through -------*- C++ -*-===//

#ifndef ACCC_TOOL_PIPELINE_H
#define ACCC_TOOL_PIPELINE_H

#include "Options.h"

#include "Link/Inline.h"
#include "Rewrite/Rewrite.h"
#include "Schedule/Launcher/QuickEstimate.h"
#include "Schedule/Summary.h"

namespace accc::tool {

struct CompiledRegion {
  rewrite::PlannedRegion Host;
  report::RegionReport Report;
  /// Only for a report in a file, or for a trial.
  schedule::Summary Summary = {};
  /// Set if it calls routines of other files, and so waits to be linked. Host
  /// has the plan for a program that does not get them.
  std::optional<link::Fragment> Waiting = {};
  /// For an implied region: the host function of a waiting one, whose plan
  /// would leave it nothing to do.
  std::string StandsInFor = {};
  /// The site of an implied region, which its Unit does not list.
  std::shared_ptr<const frontend::Site> Implied = {};
  /// Set for an implied region that has a parallel kernel.
  std::optional<schedule::Prospect> Prospect = {};

  /// For a region that is not offloaded.
  std::string whyOnHost() const;
};

/// Runs the passes on the raw IR that \p Lower gives. With no \p Symbol, it is
/// planned and summarized, and nothing is generated.
CompiledRegion compileRegion(llvm::function_ref<ir::Region()> Lower,
                             const ir::Location &Where, std::string Symbol,
                             const Options &Opts);

/// Returns false if \p Action crashes.
bool survives(llvm::function_ref<void()> Action);

/// Prints what the flags ask for on stderr.
void printRemarks(llvm::ArrayRef<report::RegionReport> Regions,
                  const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_PIPELINE_H
