//===- Checker.cpp - Errors that need the AST -----------------------------===//

#include "Frontend/Checker.h"

#include "Frontend/DefaultNone.h"
#include "Frontend/Errors.h"
#include "Frontend/Grammar.h"
#include "Frontend/Jumps.h"
#include "IR/Messages.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

bool isForLoop(const Stmt *S) { return isa<ForStmt, CXXForRangeStmt>(S); }

unsigned loopDepth(const Stmt *Root) {
  unsigned Inner = 0;
  for (const Stmt *Child : Root->children())
    if (Child)
      Inner = std::max(Inner, loopDepth(Child));
  return Inner + isForLoop(Root);
}

/// Whether \p D is one of the directives that belong in a compute construct.
bool isInner(const Directive &D) {
  return is_contained(
      {DirectiveKind::Loop, DirectiveKind::Atomic, DirectiveKind::Cache},
      D.Kind);
}

std::string quotedName(const Directive &D) {
  return ("'" + nameOf(D) + "'").str();
}

/// A captured copy lasts as long as a construct.
bool mayCapture(const Directive &D, const Clause &C) {
  return D.isCompute() || D.Kind == DirectiveKind::Data ||
         C.Kind == ClauseKind::Copy;
}

constexpr StringRef MisplacedCapture =
    "'capture' is allowed only on 'data' and compute constructs";

} // namespace

void Checker::error(SourceLocation Where, const Twine &Message) {
  if (Reported.insert(Where).second)
    reportError(U.Context.getDiagnostics(), Where, Message);
}

void Checker::check(const Site &S, const Stmt *Outer) {
  const Directive &D = S.What.Pragma;
  for (const Clause &C : D.Clauses) {
    checkClause(C);
    if (is_contained(C.Words, "capture") && !mayCapture(D, C))
      error(C.Where, MisplacedCapture);
  }
  checkNesting(S);
  if (S.What.Governed) {
    checkStatement(S.What);
    checkJumps(S);
    if (D.isCompute())
      for (const DeclRefExpr *Use : findUnnamedVariables(U, S))
        error(Use->getLocation(), "'" + Use->getDecl()->getName() +
                                      "' is in no data clause, which "
                                      "'default(none)' requires");
  } else if (!isa<CompoundStmt, SwitchCase, LabelStmt>(Outer)) {
    error(D.Where, quotedName(D) + " cannot be the whole body of a statement; "
                                   "put it in braces");
  }
}

void Checker::checkOutsideFunctions(const Site &S, const DeclContext &Scope) {
  if (Scope.isRecord())
    return error(S.What.Pragma.Where, "'declare' cannot stand inside a class");
  for (const Clause &C : S.What.Pragma.Clauses) {
    checkClause(C);
    if (is_contained(
            {ClauseKind::Copy, ClauseKind::CopyOut, ClauseKind::Present},
            C.Kind))
      error(C.Where, "'" + nameOf(C.Kind) +
                         "' is allowed on 'declare' only inside a function");
    if (is_contained(C.Words, "capture"))
      error(C.Where, MisplacedCapture);
  }
}

void Checker::checkNesting(const Site &S) {
  const Directive &D = S.What.Pragma;
  const Site *Compute = S.Parent ? S.Parent->compute() : nullptr;
  if (!Compute)
    return;
  if (!isInner(D))
    return error(D.Where, quotedName(D) + " cannot stand inside " +
                              quotedName(Compute->What.Pragma) +
                              (D.Combined ? "; did you mean 'loop'?" : ""));
  // In `kernels`, each loop of a nest may take a dimension of each level.
  if (Compute->What.Pragma.Kind != DirectiveKind::Kernels && !D.Pgi)
    checkLevels(S);
}

void Checker::checkLevels(const Site &S) {
  for (const Clause &Inner : S.What.Pragma.Clauses) {
    if (Inner.Kind != ClauseKind::Gang && Inner.Kind != ClauseKind::Worker)
      continue;
    for (const Site *Outer = S.Parent; Outer; Outer = Outer->Parent)
      for (ClauseKind Finer : {ClauseKind::Worker, ClauseKind::Vector})
        // Programs for PGI repeat `gang vector` to give the grid dimensions.
        if (Outer->What.Pragma.find(Finer) && !S.What.Pragma.find(Finer))
          error(Inner.Where, "a '" + nameOf(Inner.Kind) +
                                 "' loop cannot stand inside a '" +
                                 nameOf(Finer) + "' loop");
  }
}

void Checker::checkStatement(const Construct &C) {
  const Directive &D = C.Pragma;
  if (D.isLoop())
    return checkLoops(C);
  if (isa<DeclStmt>(C.Governed))
    return error(D.Where, quotedName(D) +
                              " must be followed by a statement, not a "
                              "declaration");
  if (D.Kind != DirectiveKind::Atomic || isa<Expr>(C.Governed))
    return;
  const auto *Block = dyn_cast<CompoundStmt>(C.Governed);
  if (!D.find(ClauseKind::Capture)) {
    if (!Block || Block->size() != 1 || !isa<Expr>(Block->body_front()))
      error(D.Where, "'atomic' must be followed by an expression statement");
  } else if (!Block || Block->size() > 2 ||
             !all_of(Block->body(), IsaPred<Expr>)) {
    error(D.Where, "'atomic capture' must be followed by an expression "
                   "statement, or by two in braces");
  }
}

void Checker::checkLoops(const Construct &C) {
  const Directive &D = C.Pragma;
  if (!isForLoop(C.Governed->IgnoreContainers()))
    return error(D.Where, quotedName(D) + " must be followed by a 'for' loop");
  for (const Clause &Nest : D.Clauses) {
    int64_t Needed = Nest.Kind == ClauseKind::Tile ? Nest.Args.size() : 0;
    if (Nest.Kind == ClauseKind::Collapse) {
      Expr::EvalResult Count;
      if (Nest.Args[0].Value->EvaluateAsInt(Count, U.Context))
        Needed = Count.Val.getInt().getExtValue();
      if (Needed < 1)
        error(Nest.Where, "'collapse' needs a positive constant");
    }
    if (Needed > 1 && Needed > loopDepth(C.Governed))
      error(Nest.Where, "'" + nameOf(Nest.Kind) + "' needs " + Twine(Needed) +
                            " nested loops, but there are only " +
                            Twine(loopDepth(C.Governed)));
  }
}

void Checker::checkJumps(const Site &S) {
  const Directive &D = S.What.Pragma;
  const Stmt *Body = S.What.Governed;
  if (isInner(D))
    return;
  auto Refuse = [&](ArrayRef<const Stmt *> Jumps, StringRef Direction) {
    for (const Stmt *Jump : Jumps)
      error(Jump->getBeginLoc(),
            "cannot jump " + Direction + " " + quotedName(D));
  };
  Refuse(jumpsInto(Body, S.Function->getBody()), "into");
  // Data regions end on any exit, and the host runs a `kernels` that is left.
  if (D.isCompute() && D.Kind != DirectiveKind::Kernels)
    Refuse(jumpsOutOf(Body), "out of");
}

void Checker::checkClause(const Clause &C) {
  for (const Section &S : C.Sections)
    checkSection(C, S);
  for (const Operand &Arg : C.Args) {
    if (C.Kind != ClauseKind::If && C.Kind != ClauseKind::Self)
      checkInteger(Arg);
    else if (Arg.Value->getType()->isVoidType())
      error(Arg.Value->getExprLoc(), "'" + Arg.Text + "' is not a condition");
  }
}

void Checker::checkInteger(const Operand &Arg) {
  if (!Arg.Value)
    return;
  QualType Ty = Arg.Value->getType().getAtomicUnqualifiedType();
  if (!Ty->isIntegralOrEnumerationType() && !Ty->getAsCXXRecordDecl())
    error(Arg.Value->getExprLoc(), "'" + Arg.Text + "' is not an integer");
}

void Checker::checkSection(const Clause &C, const Section &S) {
  QualType Ty = S.Base.Value->getType();
  if (!Ty->isPointerType() &&
      (!S.Base.Value->isLValue() || Ty->isFunctionType())) {
    // A named constant, such as an enumerator, is harmless in a clause.
    if (!isa<DeclRefExpr, SubstNonTypeTemplateParmExpr>(S.Base.Value) ||
        Ty->isFunctionType())
      return error(S.Where, "'" + S.Base.Text + "' is not a variable");
  }
  if (has(C.Kind, clause::NeedsPointer) && !Ty->isPointerType() &&
      !(C.Kind == ClauseKind::DevicePtr && Ty->isArrayType()))
    return error(S.Where, "'" + nameOf(C.Kind) + "' needs a pointer, and '" +
                              S.Base.Text + "' is not one");
  // A name can be hidden, and a pointer can be changed for a while.
  if (C.Kind == ClauseKind::UseDevice &&
      (Ty->isArrayType() || !S.Base.Value->isLValue()) &&
      S.Base.Text.find_first_of(".-+:[(") != std::string::npos)
    return error(S.Where, "'use_device' cannot change the address '" +
                              S.Base.Text +
                              "'; put it in a pointer, and name that");
  checkRanges(C, S);
}

void Checker::checkRanges(const Clause &C, const Section &S) {
  QualType Ty = S.Base.Value->getType();
  for (const Range &R : S.Ranges) {
    checkInteger(R.First);
    checkInteger(R.Second);
    if (Ty->getAsCXXRecordDecl())
      return;
    if (!Ty->isPointerType() && !Ty->isArrayType())
      return error(S.Where, "'" + S.Text +
                                "' has a range on what is neither "
                                "an array nor a pointer");
    bool MayBeOpen = has(C.Kind, clause::NeedsNoLength);
    MayBeOpen |= &R == &S.Ranges[0] && !S.declaredLength().empty();
    if (!R.Second.Value && !MayBeOpen &&
        (Ty->isPointerType() || Ty->isIncompleteArrayType()))
      return error(S.Where, "'" + S.Text +
                                "' needs a length, as the size of '" +
                                S.Base.Text + "' is unknown");
    Ty = Ty->isPointerType() ? Ty->getPointeeType()
                             : U.Context.getAsArrayType(Ty)->getElementType();
    if (Ty->isIncompleteType() && !Ty->isVoidType() &&
        !Ty->getAsCXXRecordDecl())
      return error(S.Where, "the elements of '" + S.Base.Text +
                                "' have an incomplete type");
  }
}

} // namespace accc::frontend
