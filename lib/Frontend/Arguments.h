//===- Arguments.h - From a clause's tokens to its operands -----*- C++ -*-===//

#ifndef ACCC_FRONTEND_ARGUMENTS_H
#define ACCC_FRONTEND_ARGUMENTS_H

#include "Frontend/Grammar.h"
#include "Frontend/Parser.h"
#include "Frontend/TokenList.h"

namespace accc::frontend {

/// Fills \p C from the tokens \p Inside its parentheses, and adds its
/// expressions to \p Result. Returns false once it has reported an error.
bool parseArguments(clang::Preprocessor &PP, const ClauseRule &Rule,
                    TokenList Inside, RangeRule Ranges, Clause &C,
                    ParsedDirective &Result);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_ARGUMENTS_H
