//===- Directives.cpp - Directives inside a compute construct -------------===//

#include "Frontend/Lower/Lowering.h"
#include "Frontend/Lower/Roles.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

void Lowering::directive(const Construct &Inner) {
  const Directive &Pragma = Inner.Pragma;
  switch (Pragma.Kind) {
  case DirectiveKind::Loop:
    planLoops(Inner);
    break;
  case DirectiveKind::Atomic:
    return atomic(atomicFormOf(Context, Inner));
  case DirectiveKind::Cache:
    for (const Clause &C : Pragma.Clauses)
      for (const Section &Item : C.Sections)
        if (InnermostLoop)
          InnermostLoop->Cached.push_back(Item.Base.Text);
    break;
  case DirectiveKind::Routine:
  case DirectiveKind::Declare:
    break;
  default:
    refuse(msg::InnerDirective(), msg::MoveDirectiveOut());
  }
  statement(Inner.Governed);
}

/// The constant argument of \p C, or 0.
unsigned Lowering::widthOf(const Clause *C, size_t Index) const {
  if (!C || Index >= C->Args.size())
    return 0;
  const Operand &Arg = C->Args[Index];
  Expr::EvalResult Result;
  if (!Arg.Value || Arg.Label == "static" || Arg.Label == "dim" ||
      !Arg.Value->EvaluateAsInt(Result, Context) ||
      Result.Val.getInt().isNegative())
    return 0;
  return Result.Val.getInt().getLimitedValue(INT_MAX);
}

ir::LoopHints Lowering::hintsOf(const Directive &Pragma) const {
  using enum ClauseKind;
  auto Has = [&](ClauseKind Kind) { return Pragma.find(Kind) != nullptr; };
  auto Width = [&](ClauseKind Kind) { return widthOf(Pragma.find(Kind)); };
  ir::LoopHints Hints{.Independent = isIndependent(Site, Pragma),
                      .Seq = Has(Seq),
                      .Gang = Has(Gang),
                      .Worker = Has(Worker),
                      .Vector = Has(Vector),
                      .Host = Has(Host),
                      .Kernel = Has(Kernel),
                      .Short = Has(ShortLoop),
                      .GangWidth = Width(Gang),
                      .VectorWidth = Width(Vector),
                      .SeqWidth = Width(Seq),
                      .Unroll = Width(Unroll)};
  for (const Clause &C : Pragma.Clauses)
    if (C.Kind == Cache)
      for (const Section &Item : C.Sections)
        Hints.Cached.push_back(Item.Base.Text);
  return Hints;
}

/// The first loop in \p S that no other loop of \p S holds. \p IsAlone is
/// cleared if there is other code beside it.
static const Stmt *firstLoopIn(const Stmt *S, ConstructLookup Lookup,
                               bool &IsAlone) {
  if (!S || isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S))
    return S;
  if (std::optional<Construct> Inner = Lookup(S))
    return firstLoopIn(Inner->Governed, Lookup, IsAlone);
  if (!isa<CompoundStmt, AttributedStmt, LabelStmt>(S))
    return nullptr;
  IsAlone &= llvm::hasSingleElement(S->children());
  for (const Stmt *Child : S->children())
    if (const Stmt *Loop = firstLoopIn(Child, Lookup, IsAlone))
      return Loop;
  return nullptr;
}

/// The variable from outside that \p Loop starts by setting, or null.
static const ValueDecl *counterOf(const Stmt *Loop) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  const auto *Init = dyn_cast_or_null<Expr>(For ? For->getInit() : nullptr);
  const auto *Start = dyn_cast_or_null<BinaryOperator>(
      Init ? Init->IgnoreParenImpCasts() : nullptr);
  if (!Start || Start->getOpcode() != BO_Assign)
    return nullptr;
  const ValueDecl *Counter = variableNamedBy(Start->getLHS());
  return Counter && !mayRead(Start->getRHS(), Counter) ? Counter : nullptr;
}

/// The loops that a directive governs: one, or those that it collapses or
/// tiles.
static SmallVector<const Stmt *> nestOf(const Stmt *Governed, size_t Depth,
                                        ConstructLookup Lookup, bool &IsTight) {
  SmallVector<const Stmt *> Nest;
  bool Ignored = true;
  for (const Stmt *Loop = firstLoopIn(Governed, Lookup, Ignored); Loop;) {
    Nest.push_back(Loop);
    if (Nest.size() == Depth)
      break;
    const Stmt *Body = nullptr;
    for (const Stmt *Child : Loop->children())
      Body = Child;
    Loop = firstLoopIn(Body, Lookup, IsTight);
  }
  return Nest;
}

void Lowering::planLoops(const Construct &Loop) {
  const Directive &Pragma = Loop.Pragma;
  const Clause *Tile = Pragma.find(ClauseKind::Tile);
  size_t Tiled = Tile ? Tile->Args.size() : 0;
  size_t Depth =
      std::max<size_t>({1, Tiled, widthOf(Pragma.find(ClauseKind::Collapse))});
  bool IsTight = true;
  SmallVector<const Stmt *> Nest =
      nestOf(Loop.Governed, Depth, Site.Lookup, IsTight);
  ir::LoopHints Hints = hintsOf(Pragma);
  bool SharedByGangs =
      Hints.Gang || !(Hints.Worker || Hints.Vector || Hints.Seq);
  HasGangLoop |= SharedByGangs;

  std::vector<Section> Privates;
  std::vector<Clause> Reductions;
  for (const Clause &C : Pragma.Clauses)
    if (C.Kind == ClauseKind::Private)
      llvm::append_range(Privates, C.Sections);
    else if (C.Kind == ClauseKind::Reduction)
      Reductions.push_back(C);
  if (const Directive &Compute = Site.Compute.Pragma;
      !Compute.Combined && Current == &Root && !InIndependentLoop)
    llvm::copy_if(Compute.Clauses, std::back_inserter(Reductions),
                  [](const Clause &C) { return C.Operator.has_value(); });

  if (SharedByGangs && !InGangLoop && Current == &Root && !Nest.empty())
    Hints.Independent &= separateGangs(Nest.front(), Privates);

  for (auto [Level, Each] : llvm::enumerate(Nest)) {
    LoopPlan &Plan = Plans[Each];
    Plan.SharedByGangs = SharedByGangs;
    Plan.Hints = Level == 0 ? Hints
                            : ir::LoopHints{.Independent = Hints.Independent,
                                            .Seq = Hints.Seq && !Hints.Gang &&
                                                   !Hints.Vector};
    // The first size of a tile is that of the innermost loop.
    if (Level < Tiled)
      Plan.Hints.Tile = widthOf(Tile, Tiled - 1 - Level);
    llvm::append_range(Plan.Reductions, Reductions);
    const ValueDecl *Counter = counterOf(Each);
    size_t Named = std::erase_if(Privates, [&](const Section &Item) {
      return Counter && variableNamedBy(Item.Base.Value) == Counter;
    });
    if (Counter && (Named || Region.Kind != ir::ConstructKind::Kernels))
      Plan.Counters = {Counter};
  }
  if (Nest.empty())
    return;
  DirectedLoops.push_back({userPlaceOf(Nest.front()), Pragma});
  llvm::append_range(Plans[IsTight ? Nest.back() : Nest.front()].Privates,
                     Privates);
}

void Lowering::addReductions(const Clause &Reduction, ir::LoopHints &Hints) {
  for (const Section &Item : Reduction.Sections) {
    if (!Item.Base.Value || !Reduction.Operator)
      continue;
    ir::ReductionClause Entry{*Reduction.Operator};
    auto AddAddress = [&](ExprRef Address) {
      Entry.Address = std::move(Address);
      Hints.Reductions.push_back(Entry);
    };
    const Expr *Base = Item.Base.Value->IgnoreParenImpCasts();
    if (Base->getType()->isPointerType()) {
      AddAddress(scalar(Base));
      continue;
    }
    Place Object = place(Base);
    if (Object.Variable) {
      Entry.Variable = Object.Variable;
      Hints.Reductions.push_back(Entry);
    } else if (!Object.Address) {
      continue;
    } else if (Object.Ty->isArrayType()) {
      AddAddress(Object.Address);
    } else {
      // Only the leaves outside long arrays have offsets of their own.
      Out.collect([&] {
        forEachLeaf(
            Object.Ty, ir::i64(0), [&](const ExprRef &Offset, ir::Type) {
              AddAddress(Object.Address + ir::asInt(Offset).value_or(0));
            });
      });
    }
  }
}

} // namespace accc::frontend::lowering
