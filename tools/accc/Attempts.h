//===- Attempts.h - Tries a region with more or fewer concessions -*- C++
//-*-===//

#ifndef ACCC_TOOL_ATTEMPTS_H
#define ACCC_TOOL_ATTEMPTS_H

#include "Pipeline.h"

namespace accc::tool {

/// Compiles each compute construct of \p U. None fails: at worst it stays on
/// the host. A split region is followed by its implied regions.
std::vector<CompiledRegion> compileRegions(const frontend::Unit &U,
                                           const Options &Opts);

/// Compiles \p Waiting, whose routines \p Lower has put in.
CompiledRegion compileLinked(llvm::function_ref<ir::Region()> Lower,
                             const link::Fragment &Waiting,
                             const ir::Location &Where,
                             const std::string &Symbol, const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_ATTEMPTS_H
