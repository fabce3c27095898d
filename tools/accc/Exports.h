//===- Exports.h - The routines that a file offers to others ----*- C++ -*-===//

#ifndef ACCC_TOOL_EXPORTS_H
#define ACCC_TOOL_EXPORTS_H

#include "Options.h"

#include "Rewrite/Rewrite.h"

namespace accc::tool {

/// Adds the routines that \p U defines for other files to \p Exports.
void exportRoutines(const frontend::Unit &U, rewrite::Exports &Exports);
/// Adds those of Opts.Exported that \p U has.
void exportOnDemand(const frontend::Unit &U, const Options &Opts,
                    rewrite::Exports &Exports);

} // namespace accc::tool

#endif // ACCC_TOOL_EXPORTS_H
