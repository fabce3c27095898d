//===- Preprocessing.h - Preprocessed output --------------------*- C++ -*-===//
//
// Host compilers print `#pragma acc` lines as they are written. Their macros
// must be expanded, or a later compilation of the output would miss them, and
// ccache would take two different programs for one.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_TOOL_PREPROCESSING_H
#define ACCC_TOOL_PREPROCESSING_H

#include "Options.h"

namespace accc::tool {

/// For -E. Returns the exit status.
llvm::Expected<int> preprocess(const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_PREPROCESSING_H
