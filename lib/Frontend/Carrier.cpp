//===- Carrier.cpp - Directives as statements -----------------------------===//

#include "Frontend/Carrier.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

constexpr StringRef Prefix = "acc#";

class TokenWriter {
public:
  TokenWriter(Preprocessor &PP, SourceLocation Where) : PP(PP), Where(Where) {}

  void write(std::initializer_list<tok::TokenKind> Kinds) {
    for (tok::TokenKind Kind : Kinds) {
      Token &Tok = Tokens.emplace_back();
      Tok.startToken();
      Tok.setKind(Kind);
      Tok.setLocation(Where);
      if (const char *Keyword = tok::getKeywordSpelling(Kind))
        Tok.setIdentifierInfo(PP.getIdentifierInfo(Keyword));
    }
  }

  void writeLiteral(tok::TokenKind Kind, const Twine &Text) {
    write({Kind});
    PP.CreateString(Text.str(), Tokens.back(), Where, Where);
  }

  /// `((void)"acc#7", (void)(a), 0)`
  void writeList(size_t Number, ArrayRef<ArrayRef<Token>> Expressions) {
    write({tok::l_paren, tok::l_paren, tok::kw_void, tok::r_paren});
    writeLiteral(tok::string_literal, "\"" + Prefix + Twine(Number) + "\"");
    for (ArrayRef<Token> Expression : Expressions) {
      write(
          {tok::comma, tok::l_paren, tok::kw_void, tok::r_paren, tok::l_paren});
      append_range(Tokens, Expression);
      write({tok::r_paren});
      // An expression that ends too soon gets its error at its end.
      Tokens.back().setLocation(Expression.end()->getLocation());
    }
    write({tok::comma});
    writeLiteral(tok::numeric_constant, "0");
    write({tok::r_paren});
  }

  void finish() {
    auto Stream = std::make_unique<Token[]>(Tokens.size());
    copy(Tokens, Stream.get());
    // Reinjected tokens stay out of the SourceLog.
    PP.EnterTokenStream(std::move(Stream), Tokens.size(),
                        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

private:
  Preprocessor &PP;
  SourceLocation Where;
  std::vector<Token> Tokens;
};

/// The expressions that are cast to void in a list, or none if \p List is not
/// of that form.
SmallVector<const Expr *> discardedValues(const Expr *List) {
  SmallVector<const Expr *> Values;
  const auto *Last = dyn_cast<BinaryOperator>(List->IgnoreParenImpCasts());
  if (!Last || !Last->isCommaOp())
    return {};
  for (const Expr *Rest = Last->getLHS(); Rest;) {
    const auto *Comma = dyn_cast<BinaryOperator>(Rest);
    const auto *Cast = dyn_cast<CStyleCastExpr>(Comma ? Comma->getRHS() : Rest);
    if (!Cast)
      return {};
    Values.push_back(Cast->getSubExpr()->IgnoreImplicit()->IgnoreParens());
    Rest = Comma ? Comma->getLHS() : nullptr;
  }
  std::reverse(Values.begin(), Values.end());
  return Values;
}

} // namespace

void Carriers::insert(Preprocessor &PP, const ParsedDirective &Parsed) {
  const Directive &D = Directives.emplace_back(Parsed.Pragma);
  if (D.Kind == DirectiveKind::Routine)
    return;
  TokenWriter Out(PP, D.Where);
  if (D.Kind == DirectiveKind::Declare) {
    Out.write({tok::kw__Static_assert, tok::l_paren, tok::exclaim, tok::exclaim,
               tok::kw_sizeof});
    Out.writeList(Directives.size() - 1, Parsed.Expressions);
    Out.write({tok::comma});
    Out.writeLiteral(tok::string_literal, "\"\"");
    Out.write({tok::r_paren, tok::semi});
  } else {
    Out.write({tok::kw_if});
    Out.writeList(Directives.size() - 1, Parsed.Expressions);
    Out.write({tok::l_brace, tok::r_brace, tok::kw_else});
    if (!D.governsStatement())
      Out.write({tok::l_brace, tok::r_brace});
  }
  Out.finish();
}

std::optional<Directive> Carriers::readList(const Expr *List) const {
  SmallVector<const Expr *> Values = discardedValues(List->IgnoreImplicit());
  const auto *Tag =
      Values.empty() ? nullptr : dyn_cast<clang::StringLiteral>(Values[0]);
  StringRef Text = Tag && Tag->isOrdinary() ? Tag->getString() : "";
  size_t Number = 0;
  if (!Text.consume_front(Prefix) || Text.getAsInteger(10, Number) ||
      Number >= Directives.size() || Tag->getBeginLoc().isFileID())
    return std::nullopt;

  auto Bind = [&](Operand &Arg) {
    if (Arg.Slot)
      Arg.Value = Values[*Arg.Slot + 1];
  };
  Directive D = Directives[Number];
  for (Clause &C : D.Clauses) {
    for_each(C.Args, Bind);
    for (Section &S : C.Sections) {
      Bind(S.Base);
      for (Range &R : S.Ranges) {
        Bind(R.First);
        Bind(R.Second);
      }
    }
  }
  return D;
}

std::optional<Construct> Carriers::read(const Stmt *S) const {
  if (const auto *Decls = dyn_cast_or_null<DeclStmt>(S))
    return Decls->isSingleDecl() ? read(Decls->getSingleDecl()) : std::nullopt;
  const auto *If = dyn_cast_or_null<IfStmt>(S);
  if (!If || !If->getCond())
    return std::nullopt;
  std::optional<Directive> D = readList(If->getCond());
  if (!D)
    return std::nullopt;
  return Construct{*D, D->governsStatement() ? If->getElse() : nullptr};
}

std::optional<Construct> Carriers::read(const Decl *D) const {
  const auto *Assertion = dyn_cast<StaticAssertDecl>(D);
  if (!Assertion)
    return std::nullopt;
  const Expr *E = Assertion->getAssertExpr()->IgnoreImplicit();
  while (const auto *Not = dyn_cast<UnaryOperator>(E))
    E = Not->getSubExpr()->IgnoreImplicit();
  const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
  if (!Size || Size->isArgumentType())
    return std::nullopt;
  if (std::optional<Directive> Pragma = readList(Size->getArgumentExpr()))
    return Construct{*Pragma};
  return std::nullopt;
}

} // namespace accc::frontend
