//===- Advice.h - Where the directives of one source would go ---*- C++ -*-===//

#ifndef ACCC_TOOL_ADVICE_H
#define ACCC_TOOL_ADVICE_H

#include "Options.h"

namespace accc::tool {

/// The loops of \p U that would run in parallel, and the data regions that
/// would then save transfers. All of them can be added together.
std::vector<report::Suggestion> advise(const frontend::Unit &U,
                                       const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_ADVICE_H
