//===- Tokens.h - C and C++ text, cut into tokens ---------------*- C++ -*-===//
//
// Enough to colour a listing and to see where a statement ends. A report may be
// written when linking, where there is no syntax tree to ask.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REPORT_TOKENS_H
#define ACCC_REPORT_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace accc::report {

struct Token {
  enum Class { Space, Comment, Directive, Word, Number, Literal, Sign };
  Class Kind;
  llvm::StringRef Text;
};

/// The tokens cover all of \p Text. A whole directive is one.
std::vector<Token> tokenize(llvm::StringRef Text);

/// The last token of the statement that \p Tokens begin with, after any
/// directives. Null if it has no end.
const Token *endOfStatement(llvm::ArrayRef<Token> Tokens);

} // namespace accc::report

#endif // ACCC_REPORT_TOKENS_H
