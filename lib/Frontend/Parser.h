//===- Parser.h - From a directive's tokens to its clauses ------*- C++ -*-===//

#ifndef ACCC_FRONTEND_PARSER_H
#define ACCC_FRONTEND_PARSER_H

#include "Frontend/Directive.h"

#include "clang/Lex/Token.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace accc::frontend {

struct ParsedDirective {
  Directive Pragma;
  /// The tokens of each operand, by Operand::Slot. They are Clang's to parse.
  std::vector<llvm::ArrayRef<clang::Token>> Expressions;
};

/// \p Tokens follow `acc`, have their macros expanded and end with the end of
/// the line. Reports the first error, and then returns nothing.
std::optional<ParsedDirective>
parseDirective(clang::Preprocessor &PP, clang::SourceLocation Where,
               llvm::ArrayRef<clang::Token> Tokens, RangeRule Ranges);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_PARSER_H
