//===- Unit.cpp - Finding the constructs of a parsed file -----------------===//

#include "Frontend/Unit.h"

#include "Frontend/AST.h"
#include "Frontend/Checker.h"
#include "Frontend/Lower/Core/Source.h"
#include "Frontend/OpenCalls.h"
#include "Frontend/Oversights.h"
#include "Frontend/Routines.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

class SiteFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit SiteFinder(Unit &U)
      : U(U), SM(U.Context.getSourceManager()), Check(U) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    for (const Directive &D : U.Pragmas.directives())
      FilesWithDirectives.insert(fileOf(D.Where));
  }

  bool TraverseDecl(const Decl *D) override {
    // Most of a C++ file is the standard library.
    const auto *F = dyn_cast_or_null<FunctionDecl>(D);
    if (F && isInLibrary(F) &&
        !FilesWithDirectives.contains(fileOf(F->getEndLoc())))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitStaticAssertDecl(const StaticAssertDecl *D) override {
    if (D->getDeclContext()->isFunctionOrMethod())
      return true;
    if (std::optional<Construct> C = U.Pragmas.read(D)) {
      Site &S = U.Sites.emplace_back(Site{std::move(*C)});
      Check.checkOutsideFunctions(S, *D->getDeclContext());
      Declared.push_back(&S);
    }
    return true;
  }

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (F->doesThisDeclarationHaveABody() && !F->isDependentContext() &&
        U.Functions.insert(F)) {
      Function = F;
      walk(F->getBody(), nullptr, nullptr);
    }
    return true;
  }

private:
  FileID fileOf(SourceLocation Where) const {
    return SM.getFileID(SM.getExpansionLoc(Where));
  }

  void walk(const Stmt *S, const Stmt *Outer, const Site *Parent) {
    // A lambda's body is a function of its own.
    if (!S || isa<LambdaExpr>(S))
      return;
    if (std::optional<Construct> C = U.Pragmas.read(S)) {
      const Site &Found =
          U.Sites.emplace_back(Site{std::move(*C), Function, Parent, Declared});
      Check.check(Found, Outer);
      if (Found.What.Pragma.Kind == DirectiveKind::Declare)
        Declared.push_back(&Found);
      walk(Found.What.Governed, S, &Found);
      return;
    }
    size_t InScope = Declared.size();
    for (const Stmt *Child : S->children())
      walk(Child, S, Parent);
    Declared.resize(InScope);
  }

  Unit &U;
  const SourceManager &SM;
  Checker Check;
  DenseSet<FileID> FilesWithDirectives;
  const FunctionDecl *Function = nullptr;
  std::vector<const Site *> Declared;
};

} // namespace

std::vector<Construct> enclosing(const Site &S) {
  std::vector<Construct> Enclosing;
  for (const Site *Outer = S.Parent; Outer; Outer = Outer->Parent)
    if (Outer->What.Pragma.Kind == DirectiveKind::Data)
      Enclosing.push_back(Outer->What);
  for (const Site *Declare : reverse(S.Declared))
    Enclosing.push_back(Declare->What);
  std::reverse(Enclosing.begin(), Enclosing.end());
  return Enclosing;
}

void findSites(Unit &U) {
  SiteFinder(U).TraverseAST(U.Context);
  resolveRoutines(U);
  warnOfStrayLoops(U);
  warnOfWritesToCopyIn(U);
}

ir::Region lowerSite(const Unit &U, const Site &S) {
  return callOnSite(U, S, lower);
}

size_t lastEntryOf(const Unit &U, const Stmt &S, size_t From) {
  ArrayRef<Token> Tokens = U.Log.Tokens;
  std::optional<size_t> Last = U.Log.find(S.getEndLoc(), From);
  // Only the second half of a `>>` is missing from the log.
  if (!Last)
    Last = U.Log.find(U.Context.getSourceManager()
                          .getImmediateExpansionRange(S.getEndLoc())
                          .getBegin(),
                      From);
  while (Tokens[*Last].isNot(tok::semi) && Tokens[*Last].isNot(tok::r_brace))
    ++*Last;
  return *Last +
         (Tokens[*Last].is(tok::r_brace) && Tokens[*Last + 1].is(tok::semi));
}

ir::Region lowerRoutine(const Unit &U, const FunctionDecl &Routine,
                        ir::ConstructKind Caller) {
  return callOnRoutine(U, Routine, Caller, [](const LoweringSite &Site) {
    return lowerRoutine(Site);
  });
}

StringRef nameOf(const Unit &U) {
  const SourceManager &SM = U.Context.getSourceManager();
  return SM.getFileEntryRefForID(SM.getMainFileID())->getName();
}

ir::Location locate(const Unit &U, SourceLocation Where) {
  return lowering::locate(U.Context, Where).value_or(ir::Location());
}

} // namespace accc::frontend
