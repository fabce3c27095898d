//===- Pipeline.h - The passes that a region goes through -------*- C++ -*-===//

#ifndef ACCC_TOOL_PIPELINE_H
#define ACCC_TOOL_PIPELINE_H

#include "Options.h"

#include "CodeGen/CodeGen.h"
#include "Rewrite/Rewrite.h"

namespace accc::tool {

struct CompiledRegion {
  rewrite::PlannedRegion Host;
  report::RegionReport Report;
  std::string CpuKernels;
};

/// Compiles each compute construct of \p U. None fails: at worst it stays on
/// the host.
std::vector<CompiledRegion> compileRegions(const frontend::Unit &U,
                                           const Options &Opts);

/// Prints the loops with no directive that would run on the device with one.
void suggestRegions(const frontend::Unit &U, const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_PIPELINE_H
