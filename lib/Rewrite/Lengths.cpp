//===- Lengths.cpp - `x[n]` for n elements --------------------------------===//

#include "Rewrite/Lengths.h"

#include "Frontend/AST.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;
using namespace llvm;
using namespace accc::frontend;

namespace accc::rewrite {

size_t lastSubscriptIn(StringRef Text) {
  int Depth = 0;
  do {
    Depth += Text.ends_with("]") - Text.ends_with("[");
    Text = Text.drop_back();
  } while (Depth > 0);
  return Text.size();
}

std::optional<Section> asLengths(const Section &Item) {
  if (!Item.Ranges.empty() || Item.Base.Value->getType()->isPointerType())
    return std::nullopt;
  Section Lengths = Item;
  Operand &Base = Lengths.Base;
  // A pointer on the way makes the subscripts before it those of an element.
  while (StringRef(Base.Text).ends_with("]") &&
         !Base.Value->getType()->isPointerType()) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Base.Value);
    if (!Element || Element->getBase() != Element->getLHS() ||
        Element->isTypeDependent())
      break;
    size_t Open = lastSubscriptIn(Base.Text);
    Lengths.Ranges.insert(Lengths.Ranges.begin(),
                          Range{{},
                                {StringRef(Base.Text)
                                     .slice(Open + 1, Base.Text.size() - 1)
                                     .str()}});
    Base = {Base.Text.substr(0, Open), Element->getBase()->IgnoreImpCasts()};
  }
  return Lengths.Ranges.empty() ? std::nullopt : std::optional(Lengths);
}

/// The operands of inner directives are cast to void, and are no use.
static bool uses(const Stmt *S, const Expr *Wanted, const ASTContext &Context) {
  const auto *Cast = dyn_cast_or_null<CastExpr>(S);
  if (!S || (Cast && Cast->getCastKind() == CK_ToVoid &&
             !Cast->HasSideEffects(Context)))
    return false;
  return (isa<Expr>(S) && isSameExpression(Context, cast<Expr>(S), Wanted)) ||
         any_of(S->children(),
                [&](const Stmt *Part) { return uses(Part, Wanted, Context); });
}

/// Whether the subscripts between \p Element and \p Base could be the lengths
/// that \p Code works with: large constants, or made of its variables.
static bool areSizes(const Expr *Element, const Expr *Base, const Stmt *Code,
                     const ASTContext &Context) {
  constexpr int64_t LeastElements = 16;
  int64_t Elements = 1;
  for (; Element != Base;
       Element =
           cast<ArraySubscriptExpr>(Element)->getBase()->IgnoreImpCasts()) {
    const Expr *Index = cast<ArraySubscriptExpr>(Element)->getIdx();
    std::optional<APSInt> Known = Index->getIntegerConstantExpr(Context);
    if (!Known && anyPart(Index, [&](const Stmt *S) {
          return isa<DeclRefExpr>(S) && !uses(Code, cast<Expr>(S), Context);
        }))
      return false;
    Elements *=
        Known ? std::min(Known->getExtValue(), LeastElements) : LeastElements;
  }
  return Elements >= LeastElements;
}

bool showsLengths(const Construct &Around, const Section &Item,
                  const Section &Lengths, const ASTContext &Context) {
  size_t Mentions = 0;
  for (const Clause &C : Around.Pragma.Clauses)
    Mentions += count_if(C.Sections, [&](const Section &Other) {
      return StringRef(Other.Base.Text).starts_with(Lengths.Base.Text + "[") &&
             Other.Base.Text != Item.Base.Text;
    });
  return !Mentions &&
         areSizes(Item.Base.Value, Lengths.Base.Value, Around.Governed,
                  Context) &&
         uses(Around.Governed, Lengths.Base.Value, Context) &&
         !uses(Around.Governed, Item.Base.Value, Context);
}

} // namespace accc::rewrite
