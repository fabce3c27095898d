//===- AtomicForm.cpp - The forms of an atomic statement ------------------===//

#include "Frontend/AtomicForm.h"

using namespace clang;

namespace accc::frontend {

static const Expr *bare(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  return E ? E->IgnoreParenImpCasts() : nullptr;
}

/// The right side of the plain assignment \p E, or null.
static const Expr *sourceOf(const Expr *E) {
  const auto *Assignment = dyn_cast_or_null<BinaryOperator>(E);
  return Assignment && Assignment->getOpcode() == BO_Assign
             ? Assignment->getRHS()->IgnoreParenCasts()
             : nullptr;
}

static AtomicForm captureBlockOf(const ASTContext &Context, const Stmt *First,
                                 const Stmt *Second) {
  for (bool FetchesFirst : {true, false}) {
    const Expr *Fetch = bare(FetchesFirst ? First : Second);
    const Expr *Update = bare(FetchesFirst ? Second : First);
    const Expr *Target = targetOf(Update), *Source = sourceOf(Fetch);
    if (Target && Source && isSameExpression(Context, Target, Source))
      return {Target, cast<Expr>(FetchesFirst ? Second : First), Fetch,
              FetchesFirst};
  }
  return {};
}

AtomicForm atomicFormOf(const ASTContext &Context, const Construct &Atomic) {
  const Stmt *S = Atomic.Governed;
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S)) {
    if (Block->size() == 2)
      return captureBlockOf(Context, Block->body_front(), Block->body_back());
    S = Block->size() == 1 ? Block->body_front() : nullptr;
  }
  const Expr *Whole = bare(S);
  if (Atomic.Pragma.find(ClauseKind::Read))
    return {sourceOf(Whole), nullptr, Whole, true};
  bool Captures = Atomic.Pragma.find(ClauseKind::Capture);
  return {targetOf(Captures ? sourceOf(Whole) : Whole),
          dyn_cast_or_null<Expr>(S)};
}

} // namespace accc::frontend
