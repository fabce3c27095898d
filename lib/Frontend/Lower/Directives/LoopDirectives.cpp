//===- LoopDirectives.cpp - What directives say about loops ---------------===//

#include "Frontend/Lower/Directives/LoopDirectives.h"

#include "Frontend/Grammar.h"
#include "Frontend/Lower/Directives/Directives.h"
#include "Frontend/Lower/Variables/Roles.h"

namespace accc::frontend::lowering {

static void addCached(const Directive &Pragma, ir::LoopHints &Hints) {
  for (const Clause &C : Pragma.Clauses)
    if (C.Kind == ClauseKind::Cache)
      for (const Section &Item : C.Sections)
        Hints.Cached.push_back(Item.Base.Text);
}

static ir::LoopHints hintsOf(Lowering &L, const Directive &Pragma) {
  ir::LoopHints Hints{.Independent = isIndependent(L.Site, Pragma)};
  // Of a clause that is repeated, the first counts.
  for (const Clause &C : llvm::reverse(Pragma.Clauses)) {
    const ClauseMeaning &Meaning = meaningOf(C.Kind);
    if (Meaning.Hint)
      Hints.*Meaning.Hint = true;
    if (Meaning.Width)
      Hints.*Meaning.Width = widthOf(L.Context, &C);
  }
  addCached(Pragma, Hints);
  return Hints;
}

/// The first loop in \p S that no other loop of \p S holds. \p IsAlone is
/// cleared if there is other code beside it.
static const Stmt *firstLoopIn(const Stmt *S, ConstructLookup Lookup,
                               bool &IsAlone) {
  if (!S || isLoop(S))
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

void LoopDirectives::plan(const Construct &Loop) {
  const Directive &Pragma = Loop.Pragma;
  const Clause *Tile = Pragma.find(ClauseKind::Tile);
  size_t Tiled = Tile ? Tile->Args.size() : 0;
  size_t Depth = std::max<size_t>(
      {1, Tiled, widthOf(L.Context, Pragma.find(ClauseKind::Collapse))});
  bool IsTight = true;
  SmallVector<const Stmt *> Nest =
      nestOf(Loop.Governed, Depth, L.Site.Lookup, IsTight);
  ir::LoopHints Hints = hintsOf(L, Pragma);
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
  if (const Directive &Compute = L.Site.Compute.Pragma;
      !Compute.Combined && L.Stack.isAtRoot() && !Around.AnyIndependent)
    llvm::copy_if(Compute.Clauses, std::back_inserter(Reductions),
                  [](const Clause &C) { return C.Operator.has_value(); });

  if (SharedByGangs && !Around.AnySharedByGangs && L.Stack.isAtRoot() &&
      !Nest.empty())
    Hints.Independent &= separateGangs(L, Nest.front(), Privates);

  for (auto [Level, Each] : llvm::enumerate(Nest)) {
    LoopPlan &Plan = Plans[Each];
    Plan.SharedByGangs = SharedByGangs;
    Plan.Hints = Level == 0 ? Hints
                            : ir::LoopHints{.Independent = Hints.Independent,
                                            .Seq = Hints.Seq && !Hints.Gang &&
                                                   !Hints.Vector};
    // The first size of a tile is that of the innermost loop.
    if (Level < Tiled)
      Plan.Hints.Tile = widthOf(L.Context, Tile, Tiled - 1 - Level);
    llvm::append_range(Plan.Reductions, Reductions);
    const ValueDecl *Counter = counterOf(Each);
    size_t Named = std::erase_if(Privates, [&](const Section &Item) {
      return Counter && variableNamedBy(Item.Base.Value) == Counter;
    });
    if (Counter && (Named || L.Region.Kind != ir::ConstructKind::Kernels))
      Plan.Counters = {Counter};
  }
  if (Nest.empty())
    return;
  Directed.push_back({L.userPlaceOf(Nest.front()->getBeginLoc()), Pragma});
  llvm::append_range(Plans[IsTight ? Nest.back() : Nest.front()].Privates,
                     Privates);
}

LoopPlan LoopDirectives::takePlan(const Stmt *Loop) {
  LoopPlan Plan = Plans.lookup(Loop);
  Plans.erase(Loop);
  return Plan;
}

llvm::SaveAndRestore<LoopDirectives::Enclosing>
LoopDirectives::enter(const LoopPlan &Plan, ir::LoopHints &Hints) {
  return {Around,
          Enclosing{&Hints, Around.AnyIndependent || Plan.Hints.Independent,
                    Around.AnySharedByGangs || Plan.SharedByGangs}};
}

void LoopDirectives::cache(const Directive &Pragma) {
  if (Around.Innermost)
    addCached(Pragma, *Around.Innermost);
}

} // namespace accc::frontend::lowering
