//===- Traces.cpp - The roles of scalars in lowered code ------------------===//

#include "Frontend/Lower/Variables/Traces.h"

#include "Frontend/Lower/Variables/Addresses.h"
#include "Frontend/Lower/Variables/ImplicitReductions.h"
#include "IR/Intrinsics.h"

#include "llvm/Support/SaveAndRestore.h"

using clang::ValueDecl;

namespace accc::frontend::lowering {
namespace {

using ir::ExprRef;
using ir::Op;

/// Finds the roles in one piece of code, in the order of its statements.
class Tracer {
public:
  Tracer(const LoweringSite &Site, const Landmarks &Marks,
         const Addresses &Pointers)
      : Site(Site), Marks(Marks), Pointers(Pointers) {}

  Roles in(ir::Stmts Code) {
    walk(Code);
    return std::exchange(Found, {});
  }

private:
  using Scalars = llvm::SmallVector<const ValueDecl *, 2>;

  Scalars among(const Targets &Objects) const {
    Scalars Result;
    for (const ir::Array *Object : llvm::make_first_range(Objects))
      if (const ValueDecl *Scalar = Marks.Scalars.lookup(Object))
        Result.push_back(Scalar);
    return Result;
  }

  Scalars named(const ir::Var *Variable) const {
    const ValueDecl *Scalar =
        Variable ? Marks.Scalars.lookup(Variable) : nullptr;
    return Scalar ? Scalars{Scalar} : Scalars();
  }

  Scalars changedBy(const ir::Stmt &S) const {
    ExprRef Place = ir::placeWrittenBy(S);
    return Place ? among(Pointers.of(Place->Ops[0])) : named(ir::varSetBy(S));
  }

  Scalars readBy(const ir::Stmt &S) const {
    Scalars Read;
    for (const ExprRef &E : ir::exprsOf(S))
      if (E)
        ir::forEachNode(
            S.is<ir::Store>() && E == ir::placeWrittenBy(S) ? E->Ops[0] : E,
            [&](const ExprRef &Node) {
              Read.append(Node->Kind == Op::Load
                              ? among(Pointers.of(Node->Ops[0]))
                              : named(Node->Variable));
            });
    // One node may be both the place and the value.
    if (const auto *Write = S.as<ir::Store>();
        Write && Write->Place == Write->Value)
      Read.append(changedBy(S));
    return Read;
  }

  void change(const ValueDecl *Scalar) {
    Found[Scalar].Changed = Site.Compute.Pragma.Where;
  }

  /// A routine of another file may set what it is lent inside an object. For a
  /// bare address, the source tells more.
  void lend(const ir::Effect &Call) {
    for (const ExprRef &Arg : Call.Args) {
      Targets Lent = Pointers.of(Arg), Inside;
      for (const ir::Array *Object : llvm::make_first_range(Lent))
        merge(Inside, Pointers.heldBy(Object, std::nullopt));
      llvm::for_each(among(Inside), [&](auto *Scalar) { change(Scalar); });
      merge(Lent, Inside);
      for (const ValueDecl *Scalar : among(Lent))
        Found[Scalar].IsSet = true;
    }
  }

  void access(const ir::Stmt &S) {
    Scalars Read = readBy(S), Changed = changedBy(S);
    for (const ValueDecl *Scalar : Read) {
      Role &Own = Found[Scalar];
      Own.ReadsFirst |= !Own.IsSet;
      if (llvm::is_contained(Changed, Scalar))
        continue;
      bool Decides =
          S.is<ir::If>() && ir::anyStmt(S, [&](const ir::Stmt &Part) {
            return llvm::is_contained(changedBy(Part), Scalar);
          });
      (Decides ? Own.IsTested : Own.IsRead) = true;
    }
    // An address that is chosen may as well lie in the program's own memory.
    ExprRef Place = ir::placeWrittenBy(S);
    bool IsSure = !IsConditional && Skipping.empty() &&
                  (!Place || Place->Ops[0]->Kind == Op::AddressOf);
    for (const ValueDecl *Scalar : Changed) {
      change(Scalar);
      if (llvm::is_contained(Read, Scalar))
        continue;
      Found[Scalar].IsSet = true;
      Found[Scalar].IsOverwritten |= IsSure;
    }
  }

  void walk(ir::Stmts List) {
    for (const ir::Stmt &S : List) {
      access(S);
      if (const ir::Effect *Call = ir::asEffect(S, ir::Intrinsic::CallRoutine))
        lend(*Call);
      if (const auto *Jump = S.as<ir::Leave>();
          Jump && Entered.contains(Jump->Label))
        Skipping.insert(Jump->Label);
      const auto *Scope = S.as<ir::Block>();
      if (Scope)
        Entered.insert(Scope->Label);
      llvm::SaveAndRestore Inside(IsConditional, IsConditional || !Scope);
      for (const ir::Body *Inner : ir::bodiesOf(S))
        walk(*Inner);
      if (Scope)
        Skipping.erase(Scope->Label);
    }
  }

  const LoweringSite &Site;
  const Landmarks &Marks;
  const Addresses &Pointers;
  Roles Found;
  bool IsConditional = false;
  /// The blocks so far, and those whose rest may be skipped.
  llvm::DenseSet<unsigned> Entered, Skipping;
};

void findLoops(ir::Stmts List, const Landmarks &Marks, LoopTest Test,
               llvm::function_ref<void(const Directive &, ir::Stmts)> Visit) {
  for (const ir::Stmt &S : List) {
    auto Loop = llvm::find_if(Marks.Loops, [&](const DirectedLoop &Each) {
      return S.is<ir::While>() && Each.Where == S.Where && Test(Each.Pragma);
    });
    for (const ir::Body *Inner : ir::bodiesOf(S))
      if (Loop != Marks.Loops.end())
        Visit(Loop->Pragma, *Inner);
      else
        findLoops(*Inner, Marks, Test, Visit);
  }
}

} // namespace

VariableSet traceReductions(const LoweringSite &Site, ir::Stmts Code,
                            const Landmarks &Marks) {
  Addresses Pointers(Code);
  auto RolesIn = [&](ir::Stmts Part) {
    return Tracer(Site, Marks, Pointers).in(Part);
  };
  return implicitReductions(
      Site, RolesIn(Code), [&](LoopTest Test, LoopVisitor Visit) {
        findLoops(Code, Marks, Test,
                  [&](const Directive &Loop, ir::Stmts Body) {
                    Visit(Loop, RolesIn(Body));
                  });
      });
}

/// Whether a scalar that lacks its reduction clause is lent to a pointer.
static bool lendsResult(const LoweringSite &Site, const Usage &Uses) {
  return llvm::any_of(Uses.Combined, [&](const clang::Decl *Variable) {
    return Uses.needsAddress(Variable) &&
           !rolesIn(Site)
                .lookup(llvm::cast<clang::ValueDecl>(Variable))
                .HasClause;
  });
}

static void doubtTables(ir::Body &List, const Addresses &Pointers) {
  for (ir::Stmt &S : List) {
    if (auto *Loop = S.as<ir::While>(); Loop && Pointers.readsTable(S))
      Loop->Hints.Independent = false;
    for (ir::Body *Inner : ir::bodiesOf(S))
      doubtTables(*Inner, Pointers);
  }
}

void doubtIndependence(const LoweringSite &Site, const Usage &Uses,
                       ir::Body &Code) {
  if (lendsResult(Site, Uses))
    doubtTables(Code, Addresses(Code));
}

} // namespace accc::frontend::lowering
