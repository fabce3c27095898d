//===- Watches.cpp - Calls after which errno or a flag is tested ----------===//

#include "Rewrite/Watches.h"

#include "Frontend/AST.h"
#include "Frontend/StatusTests.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;
using namespace accc::frontend;

namespace accc::rewrite {

using Entries = std::pair<size_t, size_t>;

/// A block around \p S would end the life of such an object.
static bool hasCompoundLiteral(const Stmt *S) {
  return anyPart(S, IsaPred<CompoundLiteralExpr>);
}

/// The first and the last entry of the call, if text can be put around it.
static std::optional<Entries> extentOf(const Unit &U,
                                       const WatchedCall &Watched) {
  const Expr *Call = Watched.Call;
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
  if (!isa<CallExpr>(Call) ||
      (Operator && Operator->getOperator() != OO_Call) ||
      Watched.Caller->isImplicit() || Watched.Caller->isDefaulted() ||
      (!U.Context.getLangOpts().CPlusPlus && hasCompoundLiteral(Call)))
    return std::nullopt;
  std::optional<size_t> First = U.Log.find(Call->getBeginLoc());
  std::optional<size_t> Last =
      First ? U.Log.find(Call->getEndLoc(), *First) : First;
  if (!Last || First == Last || U.Log.Tokens[*Last].isNot(tok::r_paren))
    return std::nullopt;
  // An attribute of the return statement may insist on a bare call.
  if (U.Log.Tokens[*First - 1].is(tok::kw_return) &&
      U.Log.Tokens[*First - 2].isOneOf(tok::r_square, tok::r_paren) &&
      any_of(ArrayRef(U.Log.Tokens).take_front(*First).take_back(4),
             [](const Token &T) {
               return T.is(tok::identifier) &&
                      T.getIdentifierInfo()->getName().contains("musttail");
             }))
    return std::nullopt;
  return Entries(*First, *Last);
}

Lines markWatchedCalls(const Unit &U, Editor &Source) {
  Watches Found = StatusTests(U).findWatches();
  // The text of a template serves all of its instantiations.
  MapVector<Entries, unsigned> Marks;
  for (const WatchedCall &Watched : Found.Calls)
    if (std::optional<Entries> Extent = extentOf(U, Watched))
      Marks[*Extent] |= Watched.Statuses;
    else
      Found.Always |= Watched.Meant;
  for (auto [Extent, Statuses] : Marks) {
    Source.insertBefore(
        Extent.first,
        formatv(" ACCC_WATCH(accc_watch_{0}, {1}) ", Extent.second, Statuses)
            .str());
    Source.insertAfter(Extent.second, " ACCC_END_WATCH ");
  }
  if (!Found.Always)
    return {};
  return {formatv("ACCC_WATCH_ALWAYS({0})", Found.Always)};
}

} // namespace accc::rewrite
