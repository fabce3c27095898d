//===- Carrier.h - Directives as statements ---------------------*- C++ -*-===//
//
// A directive enters the AST as code that mentions its operands, so that Sema
// checks them and instantiates them with their template:
//
//   if ((void)"acc#7", (void)(a), (void)(n), 0) {} else <statement>
//
// A directive that stands alone has `{}` for its statement. A `declare`, which
// may stand outside functions, is the same list inside a static assertion.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_CARRIER_H
#define ACCC_FRONTEND_CARRIER_H

#include "Frontend/Parser.h"

namespace clang {
class Decl;
} // namespace clang

namespace accc::frontend {

/// The directives of a translation unit.
class Carriers {
public:
  /// Keeps the directive, and makes its carrier the preprocessor's next tokens.
  void insert(clang::Preprocessor &PP, const ParsedDirective &Parsed);

  const std::vector<Directive> &directives() const { return Directives; }
  /// The construct that \p S or \p D carries, if it is a carrier.
  std::optional<Construct> read(const clang::Stmt *S) const;
  std::optional<Construct> read(const clang::Decl *D) const;

private:
  std::optional<Directive> readList(const clang::Expr *List) const;

  std::vector<Directive> Directives;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_CARRIER_H
