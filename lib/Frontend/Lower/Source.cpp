//===- Source.cpp - Places and names in the user's words ------------------===//

#include "Frontend/Lower/Lowering.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace accc::frontend::lowering {

ir::Location Lowering::locate(SourceLocation Where) const {
  const SourceManager &Sources = Context.getSourceManager();
  PresumedLoc Found = Sources.getPresumedLoc(Sources.getExpansionLoc(Where));
  if (Found.isInvalid())
    return Out.Here;
  return {Found.getFilename(), Found.getLine(), Found.getColumn()};
}

bool Lowering::isInLibrary(SourceLocation Where) const {
  const SourceManager &Sources = Context.getSourceManager();
  return Sources.isInSystemHeader(Sources.getExpansionLoc(Where));
}

/// Library code counts as part of the user's call to it.
ir::Location Lowering::userPlaceOf(const Stmt *S) const {
  return Current->InLibrary ? Out.Here : locate(S->getBeginLoc());
}

std::string Lowering::spell(const Stmt *S) const {
  StringRef Written =
      Lexer::getSourceText(CharSourceRange::getTokenRange(S->getSourceRange()),
                           Context.getSourceManager(), Context.getLangOpts());
  if (!Written.empty() && !Written.contains('\n'))
    return Written.str();
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  S->printPretty(Stream, nullptr, Policy, 0, " ");
  return Text;
}

std::string Lowering::nameOf(const NamedDecl *D) const {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D);
      Method && Method->getParent()->isLambda())
    return "lambda at line " + std::to_string(locate(D->getLocation()).Line);
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  D->getNameForDiagnostic(Stream, Policy, /*Qualified=*/true);
  return Text;
}

/// Gives \p P the spelling of \p E, where the user wrote that.
void Lowering::nameAfter(const Expr *E, Place &P) const {
  if (Current->InLibrary)
    return;
  P.Line = locate(E->getExprLoc()).Line;
  const auto *Operator = dyn_cast<UnaryOperator>(E);
  bool Dereferences =
      Operator && Operator->getOpcode() == UO_Deref &&
      !isa<CXXThisExpr>(Operator->getSubExpr()->IgnoreParenCasts());
  if (!Dereferences && !isa<ArraySubscriptExpr, CallExpr>(E) &&
      !(isa<MemberExpr>(E) && Current == &Root))
    return;
  // Inside a class, an accessor's result keeps the name of what it exposes.
  if (const auto *Call = dyn_cast<CallExpr>(E);
      Call && !Call->getNumArgs() && Current != &Root && !P.Name.empty())
    return;
  // The hidden parts of a range-based loop all stand at its colon.
  if (std::string Text = spell(E); Text != ":")
    P.Name = std::move(Text);
}

} // namespace accc::frontend::lowering
