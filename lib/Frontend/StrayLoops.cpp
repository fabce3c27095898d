//===- StrayLoops.cpp - Loop directives that no region reaches ------------===//

#include "Frontend/Oversights.h"

#include "Frontend/Errors.h"
#include "Frontend/Routines.h"
#include "IR/Messages.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

#include <set>

using namespace clang;
using namespace llvm;

namespace accc::frontend {

namespace {

/// The functions that some code may call, at any depth.
struct CalleeFinder : ConstDynamicRecursiveASTVisitor {
  explicit CalleeFinder(const Unit &U) {
    for (const FunctionDecl *Function : U.Functions)
      if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
        noteOverrider(Method, Method);
  }

  SetVector<const FunctionDecl *> Found;
  DenseMap<const Decl *, SmallVector<const FunctionDecl *, 2>> Overriders;

  void noteOverrider(const CXXMethodDecl *Method, const FunctionDecl *Last) {
    for (const CXXMethodDecl *Base :
         Method->getCanonicalDecl()->overridden_methods()) {
      Overriders[Base->getCanonicalDecl()].push_back(Last);
      noteOverrider(Base, Last);
    }
  }

  void add(const Decl *D) {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    if (!Function)
      return;
    Found.insert_range(Overriders.lookup(Function->getCanonicalDecl()));
    if (deviceVersionOf(Function)->hasBody(Function))
      Found.insert(Function);
  }

  void addCallees() {
    for (size_t Next = 0; Next < Found.size(); ++Next)
      TraverseStmt(Found[Next]->getBody());
  }

  bool VisitExpr(const Expr *E) override {
    const auto *Made = dyn_cast<CXXConstructExpr>(E);
    add(Made ? Made->getConstructor() : E->getReferencedDeclOfCallee());
    return true;
  }
};

} // namespace

void warnOfStrayLoops(const Unit &U) {
  auto Orphans = make_filter_range(U.Sites, [](const Site &S) {
    return S.What.Pragma.Kind == DirectiveKind::Loop && !S.compute();
  });
  if (Orphans.empty())
    return;
  CalleeFinder OnDevice(U);
  for (const Site &S : U.Sites)
    if (S.What.Pragma.isCompute())
      OnDevice.TraverseStmt(S.What.Governed);
  for (const FunctionDecl *Function : U.Functions)
    if (isRoutine(Function))
      OnDevice.add(Function);
  OnDevice.addCallees();
  // One instantiation on a device gives the directive its purpose.
  std::set<SourceLocation> Settled;
  for (const Site &S : Orphans)
    if (OnDevice.Found.contains(S.Function))
      Settled.insert(S.What.Pragma.Where);
  for (const Site &S : Orphans)
    if (Settled.insert(S.What.Pragma.Where).second)
      reportWarning(U.Context.getDiagnostics(), S.What.Pragma.Where,
                    msg::StrayLoop());
}

} // namespace accc::frontend
