//===- TokenList.h - What the parsers of a directive share ------*- C++ -*-===//

#ifndef ACCC_FRONTEND_TOKENLIST_H
#define ACCC_FRONTEND_TOKENLIST_H

#include "clang/Lex/Preprocessor.h"

namespace accc::frontend {

/// An empty list still points at the token that follows it, which is where its
/// error goes.
using TokenList = llvm::ArrayRef<clang::Token>;

/// Empty unless \p Tok is a name or a keyword.
llvm::StringRef wordOf(const clang::Token &Tok);
/// The index of the first of \p Kinds outside brackets and `?:`, or the size.
size_t findOutermost(TokenList Tokens,
                     llvm::ArrayRef<clang::tok::TokenKind> Kinds);
llvm::SmallVector<TokenList> splitAt(TokenList Tokens,
                                     clang::tok::TokenKind Separator);

/// Each step of a parser returns false once it has reported an error.
class TokenParser {
protected:
  explicit TokenParser(clang::Preprocessor &PP) : PP(PP) {}

  bool fail(const clang::Token &At, const llvm::Twine &Message);
  /// Suggests the closest of \p Names.
  bool failUnknown(const clang::Token &At, const llvm::Twine &What,
                   llvm::ArrayRef<llvm::StringRef> Names);

  clang::Preprocessor &PP;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_TOKENLIST_H
