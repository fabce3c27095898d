//===- OpenMPLoops.cpp - OpenMP's parallel loops as regions ---------------===//

#include "Frontend/OpenMPLoops.h"

#include "Frontend/AST.h"
#include "Frontend/Callees.h"
#include "Frontend/Jumps.h"
#include "Frontend/OpenMPSharing.h"

#include "clang/AST/Expr.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

class Finder {
public:
  explicit Finder(Unit &U) : U(U), Pragmas(U.Log), Calls(U) {}

  void visit(const Stmt *S, const FunctionDecl *Function) {
    if (!S || isa<Expr>(S) || U.Pragmas.read(S))
      return;
    ArrayRef<OpenMPPragma> Above = Pragmas.at(S);
    const auto *Team = find_if(
        Above, [](auto &Each) { return Each.beginsWith({"parallel"}); });
    if (Team == Above.end()) {
      for (const Stmt *Child : S->children())
        visit(Child, Function);
      return;
    }
    std::vector<const Stmt *> Loops = Pragmas.sharedLoopsIn(S);
    if (Loops.empty() || !jumpsOutOf(S).empty() ||
        anyPart(S, [&](const Stmt *Part) {
          return U.Pragmas.read(Part).has_value();
        }))
      return;
    Sharing Variables = readSharing(U, Pragmas, S);
    Directive Region = {.Kind = DirectiveKind::Kernels,
                        .Combined = Loops.front() == S,
                        .Where = U.Log.Tokens[Team->Entry].getLocation(),
                        .Clauses = std::move(Variables.Clauses),
                        .Entry = Team->Entry};
    if (Region.Combined && Variables.IsWhole && !mayCooperate(S))
      Region.Clauses.push_back({ClauseKind::Independent, Region.Where});
    U.Sites.push_back({{Region, S}, Function});
  }

private:
  /// Whether iterations of \p Loop may meet on purpose, or have a thread's own
  /// variables: in it or its callees, or in those that this file lacks.
  bool mayCooperate(const Stmt *Loop) const {
    auto Cooperates = [&](const Stmt *Part) {
      const auto *Use = dyn_cast<DeclRefExpr>(Part);
      const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
      return (Variable && Variable->getTLSKind()) ||
             (Part != Loop &&
              any_of(Pragmas.at(Part), [](const OpenMPPragma &Each) {
                return !Each.beginsWith({"simd"}) ||
                       !Each.itemsOf("private").empty();
              }));
    };
    FunctionSet Reached;
    Calls.addWithin(Loop, Reached);
    for (size_t Index = 0; Index < Reached.size(); ++Index) {
      const FunctionDecl *Callee = Reached[Index];
      if ((!Callee->getBody() && !isInLibrary(Callee) && !Callee->isTrivial() &&
           !Callee->getBuiltinID()) ||
          anyPart(Callee->getBody(), Cooperates))
        return true;
      Calls.addWithin(Callee->getBody(), Reached);
      Calls.addBesideBody(Callee, Reached);
    }
    return Pragmas.hasThreadPrivate() || anyPart(Loop, Cooperates);
  }

  Unit &U;
  OpenMPPragmas Pragmas;
  Callees Calls;
};

} // namespace

void addOpenMPSites(Unit &U) {
  Finder Search(U);
  for (const FunctionDecl *F : U.Functions)
    if (!F->isImplicit() && !F->isConstexprSpecified() && !isInLibrary(F))
      Search.visit(F->getBody(), F);
}

bool isOpenMP(const Unit &U, const Site &S) {
  auto Logged = U.Log.Pragmas.find(S.What.Pragma.Entry);
  return !S.What.Pragma.Implied && Logged != U.Log.Pragmas.end() &&
         Logged->second.Text.starts_with("omp");
}

std::vector<ir::Location>
sharedLoopsOf(const Unit &U, const OpenMPPragmas &Pragmas, const Site &S) {
  std::vector<ir::Location> Places;
  if (isOpenMP(U, S))
    for (const Stmt *Loop : Pragmas.sharedLoopsIn(S.What.Governed))
      Places.push_back(locate(U, Loop->getBeginLoc()));
  return Places;
}

std::string unreadClauseOf(const Unit &U, const OpenMPPragmas &Pragmas,
                           const Site &S) {
  return isOpenMP(U, S) ? readSharing(U, Pragmas, S.What.Governed).Objection
                        : "";
}

} // namespace accc::frontend
