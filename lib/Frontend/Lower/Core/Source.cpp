//===- Source.cpp - Places and names in the user's words ------------------===//

#include "Frontend/Lower/Core/Source.h"

#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace accc::frontend::lowering {

std::optional<ir::Location> locate(const ASTContext &Context,
                                   SourceLocation Where) {
  const SourceManager &Sources = Context.getSourceManager();
  PresumedLoc Found = Sources.getPresumedLoc(Sources.getExpansionLoc(Where));
  if (Found.isInvalid())
    return std::nullopt;
  return ir::Location{Found.getFilename(), Found.getLine(), Found.getColumn()};
}

std::string spell(const ASTContext &Context, const Stmt *S) {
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

std::string nameOf(const NamedDecl *D) {
  const ASTContext &Context = D->getASTContext();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D);
      Method && Method->getParent()->isLambda())
    return "lambda at line " +
           std::to_string(
               locate(Context, D->getLocation()).value_or(ir::Location()).Line);
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  D->getNameForDiagnostic(Stream, Policy, /*Qualified=*/true);
  return Text;
}

std::string plainNameOf(const FunctionDecl *Function) {
  std::string Name = Function->getNameAsString();
  const DeclContext *Owner = Function->getDeclContext();
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Owner)) {
    if (Class->isLambda())
      return "lambda";
    if (!isa<CXXConstructorDecl>(Function))
      Name = Class->getNameAsString() + "::" + Name;
    Owner = Class->getDeclContext();
  }
  return Owner->isStdNamespace() ? "std::" + Name : Name;
}

} // namespace accc::frontend::lowering
