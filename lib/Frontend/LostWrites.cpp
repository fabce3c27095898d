//===- LostWrites.cpp - A device's writes that copyin never returns -------===//

#include "Frontend/Oversights.h"

#include "Frontend/AST.h"
#include "Frontend/Errors.h"
#include "Frontend/Grammar.h"
#include "Frontend/Holders.h"
#include "IR/Messages.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

using namespace clang;
using namespace llvm;

namespace accc::frontend {

namespace {

/// Walks one function in the order of its text.
class CopyInChecker {
public:
  CopyInChecker(const Unit &U, std::set<SourceLocation> &Reported)
      : U(U), Reported(Reported) {}

  void enter(const Directive &D) {
    using enum ClauseKind;
    for (const Clause &C : D.Clauses)
      for (const Section &Item : C.Sections) {
        Holders Named = holdersOf(Item.Base.Value, U.Context);
        if (C.Kind == CopyIn && !Item.Base.Value->getType()->isArithmeticType())
          Held.try_emplace(Named, true);
        else if (C.Kind == Delete)
          Held.erase(Named);
        else if (C.Kind != UpdateDevice && C.Kind != Cache)
          excuse(Named, C.Kind, D);
      }
  }

  void walk(const Stmt *S) {
    if (!S || isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(S))
      return;
    if (std::optional<Construct> C = U.Pragmas.read(S))
      return construct(*C);
    for (const Stmt *Child : S->children())
      walk(Child);
    if (auto [Place, Reads] = accessBy(S); Place)
      access(Place, Reads, !isa<CastExpr>(S));
    if (const auto *Call = dyn_cast<CallExpr>(S); Call && !OnDevice)
      call(Call);
  }

private:
  using Holders = SmallVector<const Decl *>;

  static bool liesIn(ArrayRef<const Decl *> Part,
                     ArrayRef<const Decl *> Whole) {
    return !Whole.empty() && Part.take_back(Whole.size()) == Whole;
  }

  void forget(const Holders &Named) {
    std::erase_if(Written, [&](const auto &Entry) {
      return liesIn(Named, Entry.first) || liesIn(Entry.first, Named);
    });
  }

  /// Another clause may bring the array back, or give it a copy of its own.
  void excuse(const Holders &Named, ClauseKind Kind, const Directive &D) {
    using enum ClauseKind;
    if (Kind == UpdateHost || D.Kind == DirectiveKind::ExitData)
      return forget(Named);
    bool IsInner = Held.contains(Named) && !Entering.contains(Named);
    if (!IsInner ||
        !(has(Kind, clause::MapsData) || Kind == Present || Kind == NoCreate))
      Held[Named] = false;
  }

  void construct(const Construct &C) {
    const Directive &D = C.Pragma;
    auto Before = Held;
    for (const Clause &Each : D.Clauses)
      for (const Section &Item : Each.Sections)
        if (Holders Named = holdersOf(Item.Base.Value, U.Context);
            !Before.contains(Named))
          Entering.insert(Named);
    enter(D);
    Entering.clear();
    if (!C.Governed)
      return;
    SaveAndRestore Inside(OnDevice, OnDevice || D.isCompute());
    walk(C.Governed);
    Held = std::move(Before);
    if (const Clause *AtExit = D.find(ClauseKind::UpdateHost))
      for (const Section &Item : AtExit->Sections)
        forget(holdersOf(Item.Base.Value, U.Context));
  }

  void access(const Expr *Place, bool Reads, bool Writes) {
    Holders Named = holdersOf(Place, U.Context);
    if (!OnDevice && Reads && !Place->getType()->isPointerType())
      read(Named, Place);
    if (!OnDevice && Writes)
      forget(Named);
    if (!OnDevice || !Writes || Place->getType()->isPointerType())
      return;
    // The clause that names the least around the place decides.
    for (; !Named.empty(); Named.erase(Named.begin()))
      if (auto Entry = Held.find(Named); Entry != Held.end()) {
        if (Entry->second)
          Written.try_emplace(Named, Place->getBeginLoc());
        return;
      }
  }

  void read(const Holders &Named, const Expr *Place) {
    for (const auto &[Array, Where] : Written)
      if (liesIn(Named, Array) && Reported.insert(Where).second)
        reportWarning(U.Context.getDiagnostics(), Where,
                      msg::WrittenUnderCopyin(
                          cast<NamedDecl>(Array.front())->getNameAsString(),
                          locate(U, Place->getBeginLoc()).Line));
  }

  /// A callee may update whatever it can reach and change.
  void call(const CallExpr *Call) {
    for (const Expr *Arg : Call->arguments()) {
      QualType Ty = Arg->getType();
      if (!Ty->isPointerType() && !Arg->isGLValue())
        continue;
      Holders Named = holdersOf(Arg, U.Context);
      QualType Seen = Ty->isPointerType() ? Ty->getPointeeType() : Ty;
      if (Seen.isConstQualified() && !Seen->isVoidType() &&
          !isa<CXXOperatorCallExpr>(Call))
        read(Named, Arg);
      else if (!wholeOf(Call, U.Context))
        forgetAllIn(Arg);
    }
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || !isInLibrary(Callee))
      std::erase_if(Written, [](const auto &Entry) {
        const auto *Root = dyn_cast<VarDecl>(Entry.first.back());
        return !Root || !Root->isLocalVarDeclOrParm() || Entry.first.size() > 1;
      });
  }

  void forgetAllIn(const Stmt *S) {
    if (const auto *E = dyn_cast_or_null<Expr>(S)) {
      forget(holdersOf(E, U.Context));
      for (const Stmt *Child : E->children())
        forgetAllIn(Child);
    }
  }

  const Unit &U;
  std::set<SourceLocation> &Reported;
  /// What clauses have named, and whether `copyin` alone has.
  std::map<Holders, bool> Held;
  /// What the directive at hand is the first to name.
  std::set<Holders> Entering;
  /// Where a device first wrote each.
  std::map<Holders, SourceLocation> Written;
  bool OnDevice = false;
};

} // namespace

void warnOfWritesToCopyIn(const Unit &U) {
  std::set<SourceLocation> Reported;
  DenseSet<const FunctionDecl *> Done;
  for (const Site &S : U.Sites) {
    if (!S.Function || !S.What.Pragma.find(ClauseKind::CopyIn) ||
        !Done.insert(S.Function).second)
      continue;
    CopyInChecker Checker(U, Reported);
    for (const Site *Declare : S.Declared)
      if (!Declare->Function)
        Checker.enter(Declare->What.Pragma);
    Checker.walk(S.Function->getBody());
  }
}

} // namespace accc::frontend
