//===- ImpliedRegions.cpp - The loops of a split region -------------------===//

#include "Frontend/ImpliedRegions.h"

#include "Frontend/AST.h"
#include "Frontend/Jumps.h"
#include "Frontend/Lower/Variables/Usage.h"
#include "Frontend/OpenMPLoops.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

/// Whether the host's run of \p D hides a variable that callees can name too.
/// An implied region would take the two for one.
bool hidesGlobal(const Directive &D) {
  auto IsGlobal = [](const Section &Item) {
    const auto *Variable =
        dyn_cast_or_null<VarDecl>(variableNamedBy(Item.Base.Value));
    return !Variable || !Variable->hasLocalStorage();
  };
  return any_of(D.Clauses, [&](const Clause &C) {
    return is_contained({ClauseKind::Private, ClauseKind::FirstPrivate},
                        C.Kind) &&
           any_of(C.Sections, IsGlobal);
  });
}

/// Whether \p Child is a statement of \p Parent's that braces may go around.
bool isBodyOf(const Stmt *Child, const Stmt *Parent) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return Child == If->getThen() || Child == If->getElse();
  if (const auto *Loop = dyn_cast<DoStmt>(Parent))
    return Child == Loop->getBody();
  if (isLoop(Parent) ||
      isa<SwitchStmt, SwitchCase, LabelStmt, CXXCatchStmt>(Parent)) {
    const Stmt *Last = nullptr;
    for (const Stmt *Each : Parent->children())
      Last = Each;
    return Child == Last;
  }
  return isa<CompoundStmt, CXXTryStmt>(Parent);
}

bool copiesOrFillsMemory(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && is_contained({Builtin::BImemcpy, Builtin::BImemmove,
                                 Builtin::BImemset},
                                Callee->getMemoryFunctionKind());
}

/// Searches one function, in the order of its text.
class Search {
public:
  Search(const Unit &U, const Callees &Calls, const Site &Split,
         const FunctionDecl *Function, FunctionSet &Reached,
         function_ref<bool(const Site &)> Try)
      : U(U), SM(U.Context.getSourceManager()), Calls(Calls), Split(Split),
        Function(Function), Reached(Reached), Try(Try) {
    const Stmt *Body = Function->getBody();
    if (!U.Functions.contains(Function) || isInLibrary(Function) ||
        Function->isImplicit() || Function->isConsteval() ||
        isa<CoroutineBodyStmt>(Body) || isForcedIn(Body->getBeginLoc()) ||
        anyPart(Body, IsaPred<AddrLabelExpr>))
      return;
    FirstEntry = U.Log.find(Body->getBeginLoc());
    if (FirstEntry)
      HasOpenMP = U.Log.hasOpenMP(
          *FirstEntry, U.Log.find(Body->getEndLoc(), *FirstEntry).value_or(0));
  }

  /// Passes over \p S itself.
  void visitParts(const Stmt *S) {
    if (!FirstEntry || isa<Expr, DeclStmt>(S))
      return addCallees(S);
    if (std::optional<Construct> Inner = U.Pragmas.read(S))
      return visitGoverned(*Inner);
    for (const Stmt *Child : S->children())
      if (Child)
        isBodyOf(Child, S) ? visit(Child) : visitParts(Child);
  }

private:
  void visit(const Stmt *S) {
    if (std::optional<Construct> Inner = U.Pragmas.read(S)) {
      if (Inner->Pragma.Kind != DirectiveKind::Loop ||
          !offer(S, Inner->Pragma.Entry))
        visitGoverned(*Inner);
    } else if (!isUnderOpenMP(S) && !(repeats(S) && offer(S, entryOf(S)))) {
      visitParts(S);
    }
  }

  /// A compute construct is a region already, and host_data holds addresses of
  /// the device.
  void visitGoverned(const Construct &Inner) {
    DirectiveKind Kind = Inner.Pragma.Kind;
    if (Kind == DirectiveKind::Loop && !hidesGlobal(Inner.Pragma))
      visitParts(Inner.Governed->IgnoreContainers());
    else if (Kind == DirectiveKind::Data || Inner.Pragma.LeadsBody)
      visit(Inner.Governed);
  }

  /// A lambda's body counts only where it is called.
  void addCallees(const Stmt *S) {
    if (!S || isa<LambdaExpr>(S))
      return;
    Calls.addOf(S, Reached);
    for (const Stmt *Child : S->children())
      addCallees(Child);
  }

  bool repeats(const Stmt *S) const {
    if (const auto *Hinted = dyn_cast<AttributedStmt>(S))
      return all_of(Hinted->getAttrs(), IsaPred<LoopHintAttr>) &&
             isLoop(Hinted->getSubStmt());
    return isLoop(S) || (isa<Expr>(S) && (callsAlgorithm(U.Context, S) ||
                                          copiesOrFillsMemory(S)));
  }

  /// Whether \p Where lies in a header that `-include` brings, and that
  /// therefore cannot be edited.
  bool isForcedIn(SourceLocation Where) const {
    FileID File = SM.getFileID(SM.getExpansionLoc(Where));
    while (SM.getIncludeLoc(File).isValid())
      File = SM.getFileID(SM.getExpansionLoc(SM.getIncludeLoc(File)));
    return File != SM.getMainFileID();
  }

  /// The first entry of \p S, which is a pragma's if it has hints.
  std::optional<size_t> entryOf(const Stmt *S) const {
    const auto *Hinted = dyn_cast<AttributedStmt>(S);
    std::optional<size_t> Entry = U.Log.find(
        (Hinted ? Hinted->getSubStmt() : S)->getBeginLoc(), *FirstEntry);
    while (Hinted && Entry && *Entry > *FirstEntry &&
           !U.Log.Pragmas.contains(*Entry))
      --*Entry;
    return Hinted && Entry == FirstEntry ? std::nullopt : Entry;
  }

  bool usesOpenMP() const {
    return HasOpenMP && U.PP.getIdentifierInfo("_OPENMP")->hadMacroDefinition();
  }

  /// OpenMP insists on the forms of its statements, and `simd` needs no macro.
  bool isUnderOpenMP(const Stmt *S) const {
    std::optional<size_t> Entry = HasOpenMP ? entryOf(S) : std::nullopt;
    for (size_t Next = Entry.value_or(0);
         Next && U.Log.Pragmas.contains(Next - 1); --Next) {
      StringRef Text = U.Log.Pragmas.at(Next - 1).Text;
      if (Text.starts_with("omp") &&
          (usesOpenMP() ||
           (Text.contains("simd") && Text.contains("collapse"))))
        return true;
    }
    return false;
  }

  /// The layout of a lambda follows the order in which it first names what it
  /// captures, and other regions and files rely on that. So the code that
  /// starts \p S names them in the order that \p S does. Returns false if it
  /// cannot.
  bool mentionCaptures(const Stmt *S, Directive &Region) const {
    if (!isLambdaCallOperator(Function))
      return true;
    for (const LambdaCapture &Captured :
         cast<CXXMethodDecl>(Function)->getParent()->captures()) {
      if (Captured.capturesVLAType())
        return false;
      if (Captured.isExplicit() ||
          !SM.isPointWithin(Captured.getLocation(), S->getBeginLoc(),
                            S->getEndLoc()))
        continue;
      if (Captured.capturesThis()) {
        Region.Mentioned.emplace_back("this");
        continue;
      }
      const ValueDecl *Name = Captured.getCapturedVar();
      if (const auto *Variable = dyn_cast<VarDecl>(Name);
          Variable && lowering::isElementOfPack(Variable))
        return false;
      Region.Mentioned.push_back("__builtin_addressof(" +
                                 Name->getNameAsString() + ")");
    }
    return true;
  }

  bool offer(const Stmt *S, std::optional<size_t> Entry) {
    if (!Entry || !jumpsOutOf(S).empty() ||
        !jumpsInto(S, Function->getBody()).empty() ||
        (usesOpenMP() && U.Log.hasOpenMP(*Entry, lastEntryOf(U, *S, *Entry))))
      return false;
    const auto *Hinted = dyn_cast<AttributedStmt>(S);
    Directive Region = {.Kind = DirectiveKind::Kernels,
                        .InclusiveRanges = Split.What.Pragma.InclusiveRanges,
                        .Where =
                            (Hinted ? Hinted->getSubStmt() : S)->getBeginLoc(),
                        .Implied = true,
                        .Entry = *Entry};
    return mentionCaptures(S, Region) && Try({{Region, S}, Function});
  }

  const Unit &U;
  const SourceManager &SM;
  const Callees &Calls;
  const Site &Split;
  const FunctionDecl *Function;
  FunctionSet &Reached;
  function_ref<bool(const Site &)> Try;
  /// Of the body. Unset if the function cannot hold a region.
  std::optional<size_t> FirstEntry;
  bool HasOpenMP = false;
};

} // namespace

bool maySplit(const Unit &U, const Site &S) {
  if (S.What.Pragma.Kind != DirectiveKind::Kernels || isOpenMP(U, S) ||
      (S.Function->isConstexpr() && !isLambdaCallOperator(S.Function)))
    return false;
  for (const Site *Around = &S; Around; Around = Around->Parent) {
    const Directive &D = Around->What.Pragma;
    if (hidesGlobal(D) || D.find(ClauseKind::DevicePtr) ||
        D.Kind == DirectiveKind::HostData)
      return false;
  }
  return true;
}

void forEachImpliedRegion(const Unit &U, const Callees &Calls,
                          const Site &Split,
                          function_ref<bool(const Site &)> Try) {
  FunctionSet Reached;
  Search(U, Calls, Split, Split.Function, Reached, Try)
      .visitParts(Split.What.Governed);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const FunctionDecl *Function = Reached[Next];
    if (!Function->doesThisDeclarationHaveABody() || !Function->getBody())
      continue;
    Calls.addBesideBody(Function, Reached);
    Search(U, Calls, Split, Function, Reached, Try)
        .visitParts(Function->getBody());
  }
}

SmallVector<const FunctionDecl *> twinsOf(const Unit &U,
                                          const FunctionDecl *Function) {
  SourceLocation Text = Function->getBody()->getBeginLoc();
  SmallVector<const FunctionDecl *> Twins;
  for (const FunctionDecl *Other : U.Functions)
    if (Other != Function && !Other->isImplicit() && Other->getBody() &&
        Other->getBody()->getBeginLoc() == Text)
      Twins.push_back(Other);
  return Twins;
}

} // namespace accc::frontend
