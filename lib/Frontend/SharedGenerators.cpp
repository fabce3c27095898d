//===- SharedGenerators.cpp - Advice on random numbers --------------------===//

#include "Frontend/SharedGenerators.h"

#include "Frontend/AST.h"
#include "IR/Messages.h"

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

static const ValueDecl *declarationOf(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl();
  const auto *Member = dyn_cast<MemberExpr>(S);
  return Member ? Member->getMemberDecl() : nullptr;
}

/// A distribution may keep a number from one draw for the next.
static bool isGenerator(QualType Ty) {
  const RecordDecl *Record = Ty.getNonReferenceType()->getAsRecordDecl();
  return Record && isInLibrary(Record) &&
         (Record->getName().ends_with("_engine") ||
          Record->getName().ends_with("_distribution") ||
          Record->getName() == "drand48_data");
}

namespace {

/// The generators in some code, and in the user's functions that it calls.
class Generators {
public:
  Generators(const Unit &U, const Stmt *Code) : U(U) {
    visit(Code, false);
    // What a parameter leads to is a state too.
    for (size_t Next = 0; Next < States.size(); ++Next)
      for (const Expr *Arg : Arguments.lookup(States[Next]))
        addState(Arg);
    auto LeadsOut = [&](const Expr *Arg) {
      return anyPart(Arg, [&](const Stmt *S) {
        return declarationOf(S) &&
               Shared.contains(declarationOf(S)->getNameAsString());
      });
    };
    for (const ValueDecl *State : reverse(States))
      if (!Own.contains(State) || any_of(Arguments.lookup(State), LeadsOut))
        Shared.insert(State->getNameAsString());
  }

  /// Whether \p Where is no loop of the user's, on a line with a generator.
  bool isInDraw(const ir::Location &Where) const {
    return !is_contained(Loops, Where) &&
           any_of(Mentions, [&](const ir::Location &Mention) {
             return Mention.Line == Where.Line && Mention.File == Where.File;
           });
  }

  /// The names of those that outlive an iteration.
  StringSet<> Shared;

private:
  void addState(const Expr *Pointer) {
    anyPart(Pointer, [&](const Stmt *S) {
      const ValueDecl *Named = declarationOf(S);
      if (Named)
        States.insert(Named);
      return Named != nullptr;
    });
  }

  void visitCall(const CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee)
      return;
    if (Call->getNumArgs() == 1 &&
        is_contained({"erand48", "nrand48", "jrand48", "rand_r"},
                     Callee->getNameAsString()))
      return addState(Call->getArg(0));
    if (isInLibrary(Callee) || !Callee->hasBody(Callee))
      return;
    for (auto [Parameter, Arg] :
         zip(reverse(Callee->parameters()), reverse(Call->arguments()))) {
      Arguments[Parameter].push_back(Arg);
      Own.insert(Parameter);
    }
    if (Entered.insert(Callee).second)
      visit(Callee->getBody(), true);
  }

  void visit(const Stmt *S, bool IsInIteration) {
    if (!S)
      return;
    if (isLoop(S))
      Loops.push_back(locate(U, S->getBeginLoc()));
    if (const auto *Group = dyn_cast<DeclStmt>(S); Group && IsInIteration)
      for (const Decl *D : Group->decls())
        if (isa<VarDecl>(D) && cast<VarDecl>(D)->hasLocalStorage())
          Own.insert(D);
    if (const auto *E = dyn_cast<Expr>(S); E && isGenerator(E->getType())) {
      Mentions.push_back(locate(U, E->getBeginLoc()));
      if (const ValueDecl *Named = declarationOf(E))
        States.insert(Named);
    }
    if (const auto *Call = dyn_cast<CallExpr>(S))
      visitCall(Call);
    for (const Stmt *Child : S->children())
      visit(Child, IsInIteration || isLoop(S) || isa<LambdaExpr>(S));
  }

  const Unit &U;
  SetVector<const ValueDecl *> States;
  DenseSet<const Decl *> Own, Entered;
  DenseMap<const ValueDecl *, SmallVector<const Expr *, 2>> Arguments;
  std::vector<ir::Location> Loops, Mentions;
};

} // namespace

/// The object that \p Said names a dependence on, without its subscripts.
static std::string carriedIn(const ir::Remark &Said) {
  auto Carried = msg::CarriedDependence.match(Said.Says);
  if (!Carried)
    Carried = msg::CarriedReuse.match(Said.Says);
  return Carried ? StringRef(std::get<0>(*Carried))
                       .split('[')
                       .first.ltrim('*')
                       .str()
                 : "";
}

void adviseOnGenerators(const Unit &U, const Site &Compute,
                        std::vector<ir::Remark> &Remarks) {
  auto RefusesLoop = [](const ir::Remark &Said) {
    return Said.kind() == ir::RemarkKind::Refusal && Said.Says.has(ir::AtLoop);
  };
  if (none_of(Remarks, RefusesLoop))
    return;
  Generators Found(U, Compute.What.Governed);
  bool SharesAny = false, HasKernel = false;
  for (ir::Remark &Said : Remarks) {
    HasKernel |= Said.kind() == ir::RemarkKind::Kernel;
    std::string Name = carriedIn(Said);
    if (Name.empty() ||
        !Found.Shared.contains(Name.substr(Name.find_last_of(".>") + 1)) ||
        any_of(Said.Details, [](auto &D) { return D.is(msg::NoChangeNeeded); }))
      continue;
    SharesAny = true;
    std::erase_if(Said.Details, [](const ir::Remark &Detail) {
      return Detail.kind() == ir::RemarkKind::Remedy;
    });
    Said.Details.push_back({Said.Where, msg::GiveOwnGenerator(Name)});
  }
  if (HasKernel && !SharesAny)
    std::erase_if(Remarks, [&](const ir::Remark &Said) {
      return RefusesLoop(Said) && Found.isInDraw(Said.Where);
    });
}

} // namespace accc::frontend
