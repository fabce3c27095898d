//===- Lower.cpp - Lowering a compute construct as a whole ----------------===//

#include "Frontend/Lower/Lower.h"

#include "Frontend/Grammar.h"
#include "Frontend/Lower/Aliases.h"
#include "Frontend/Lower/Directives/Directives.h"
#include "Frontend/Lower/Linkage.h"
#include "Frontend/ProgressLines.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/Walk.h"

#include "llvm/Support/CrashRecoveryContext.h"

namespace accc::frontend {
namespace lowering {

static void listTransfers(Lowering &L, const Directive &Pragma) {
  for (const Clause &C : Pragma.Clauses)
    if (has(C.Kind, clause::IsReported))
      for (const Section &Item : C.Sections)
        L.Region.Transfers.push_back(
            {nameOf(C.Kind).str(), Item.Base.Text, Item.Text,
             Pragma.InclusiveRanges && Pragma.Kind == DirectiveKind::Kernels});
}

/// How many gangs run the whole body, or null if its loops are shared instead.
static ExprRef gangCount(Lowering &L) {
  const Clause *Gangs = L.Site.Compute.Pragma.find(ClauseKind::NumGangs);
  if (!Gangs || L.Loops.hasGangLoop() ||
      L.Region.Kind != ir::ConstructKind::Parallel)
    return nullptr;
  ExprRef Count = ir::i64(1);
  for (auto [Index, Dimension] : llvm::enumerate(Gangs->Args)) {
    unsigned Known = widthOf(L.Context, Gangs, Index);
    Count =
        Count * (Known ? ir::i64(Known)
                       : L.Host.captureValue(Dimension.Text, ir::Type::I64));
  }
  return ir::asInt(Count) == 1 ? nullptr : Count;
}

static unsigned depthOf(ir::Stmts List, bool OfLoops) {
  unsigned Deepest = 0;
  for (const ir::Stmt &S : List)
    for (const ir::Body *Inner : ir::bodiesOf(S))
      Deepest = std::max(
          Deepest, depthOf(*Inner, OfLoops) +
                       (!OfLoops || S.is<ir::For>() || S.is<ir::While>()));
  return Deepest;
}

/// The limit of the later passes that \p Stmts exceed, if any.
static std::optional<ir::Remark> findExcess(ir::Stmts Stmts,
                                            const ir::Location &Where) {
  constexpr unsigned MaxLoopDepth = 24, MaxBlockDepth = 1000;
  size_t Count = 0;
  ir::forEachStmt(Stmts, [&](const ir::Stmt &) { ++Count; });
  const std::tuple<size_t, size_t, decltype(&msg::Statements)> Limits[] = {
      {Count, MaxStatements, &msg::Statements},
      {depthOf(Stmts, true), MaxLoopDepth, &msg::NestedLoops},
      {depthOf(Stmts, false), MaxBlockDepth, &msg::NestedStatements}};
  for (auto [Found, Most, What] : Limits)
    if (Found > Most)
      return ir::Remark{Where,
                        msg::RegionTooLarge((*What)(Most)),
                        {{Where, msg::SplitRegion()}}};
  return std::nullopt;
}

/// Has the values of \p Invariants read, where nothing else comes of that.
static void markUnchanged(Lowering &L, ArrayRef<const Expr *> Invariants) {
  ir::Body Reading = L.Out.collect([&] {
    for (const Expr *E : Invariants)
      L.Lives.scope([&] {
        L.Out.add(ir::Effect{ir::Intrinsic::Unchanged, {L.scalar(E)}});
      });
  });
  if (storesOutside(Reading) || ir::contains<ir::Trap>(Reading) ||
      ir::contains<ir::Obstacle>(Reading) ||
      ir::anyCall(Reading, ir::trait::Prints))
    L.Obstacles.refuse(msg::SomeObstacle(), msg::MoveCodeOut());
  else
    L.Out.append(std::move(Reading));
}

static void lowerConstruct(Lowering &L,
                           ArrayRef<const Expr *> Invariants = {}) {
  const Directive &Pragma = L.Site.Compute.Pragma;
  L.Out.Here = L.Region.Where = L.userPlaceOf(Pragma.Where);
  L.Region.LastLine = L.userPlaceOf(L.Site.Compute.Governed->getEndLoc()).Line;
  L.Region.Function = nameOf(L.Site.Function);
  L.Region.VectorLength =
      widthOf(L.Context, Pragma.find(ClauseKind::VectorLength));
  for (const Construct &Data : L.Site.Enclosing)
    listTransfers(L, Data.Pragma);
  listTransfers(L, Pragma);

  ir::Body Stmts = L.Out.collect([&] {
    for (const Clause &C : Pragma.Clauses)
      if (C.Kind == ClauseKind::FirstPrivate ||
          (C.Kind == ClauseKind::Private && !Pragma.Combined))
        for (const Section &Item : C.Sections)
          privatize(L, Item, C.Kind == ClauseKind::FirstPrivate);
    if (Pragma.Combined)
      L.Loops.plan(L.Site.Compute);
    markUnchanged(L, Invariants);
    withOwnReductions(L, [&] {
      L.Lives.scope([&] { L.statement(L.Site.Compute.Governed); });
    });
  });
  if (L.Region.Kind == ir::ConstructKind::Kernels)
    noteAliases(L);

  std::optional<ir::Remark> TooLarge = L.Calls.excess();
  if (!TooLarge)
    TooLarge = findExcess(Stmts, L.Region.Where);
  // The later passes need not spend their time on it.
  if (TooLarge)
    return L.Out.add(ir::Obstacle{*TooLarge});

  doubtIndependence(L.Site, L.Uses, Stmts);
  auto EmitGang = [&](const ExprRef &) {
    L.Out.append(L.Privates.takeGangPrologue());
    L.Out.append(std::move(Stmts));
  };
  ExprRef Gangs = gangCount(L);
  ir::LoopHints Hints{.Independent = true, .Gang = true};
  ir::Body Setup = L.Out.collect([&] {
    for (const Clause &C : Pragma.Clauses)
      if (Gangs && C.Kind == ClauseKind::Reduction)
        addReductions(L, C, Hints);
  });
  L.Out.append(std::move(L.Out.Prologue));
  L.Out.append(std::move(Setup));
  if (Gangs)
    L.Out.repeat(Gangs, EmitGang, std::move(Hints));
  else
    EmitGang(nullptr);
  L.Host.nameGlobals();
}

VariableSet reductionsInLoweredCode(const LoweringSite &Site,
                                    const Usage &Uses) {
  auto IsCopied = [&](const clang::Decl *Variable) {
    return isFirstPrivateByDefault(Site, Uses, Variable);
  };
  VariableSet Found;
  if (Site.Compute.Pragma.Kind != DirectiveKind::Parallel || isRoutine(Site) ||
      (llvm::none_of(Uses.Addressed, IsCopied) &&
       llvm::none_of(Uses.Assigned, IsCopied)))
    return Found;
  // A fault is reported when the construct is lowered in earnest.
  llvm::CrashRecoveryContext().RunSafely([&] {
    ir::Region Region;
    Lowering Trial(Site, Uses, Region);
    lowerConstruct(Trial);
    Found = traceReductions(
        Site, Region.Stmts,
        {Trial.Loops.directed(), Trial.Privates.implicitFirstPrivates()});
  });
  return Found;
}

} // namespace lowering

/// Inlines every call, unless that makes the region too large.
static ir::Region
lowerToFit(const LoweringSite &Site,
           llvm::function_ref<void(lowering::Lowering &)> Lower) {
  ir::Region Inlined, Called;
  lowering::Lowering First(Site, lowering::usageOf(Site), Inlined);
  Lower(First);
  if (!First.Calls.excess())
    return Inlined;
  lowering::Lowering Second(Site, lowering::usageOf(Site), Called);
  Second.Calls.callLargeFunctions();
  Lower(Second);
  return Called;
}

ir::Region lower(const LoweringSite &Site) {
  return lowerToFit(Site, [](lowering::Lowering &L) { lowerConstruct(L); });
}

ir::Region lowerWithout(const ProgressLines &Lines, const LoweringSite &Site) {
  return lowerToFit(Site, [&](lowering::Lowering &L) {
    for (const clang::Expr *Output : Lines.Output)
      L.frame().Operands[Output] = {};
    lowerConstruct(L, Lines.Invariants);
  });
}

ir::Region lowerRoutine(const LoweringSite &Site) {
  return lowerToFit(Site, [&](lowering::Lowering &L) {
    lowerRoutineBody(L, [&](auto &Object, auto Args, auto &Slot) {
      return L.Calls.invoke(Site.Function, Object, Args, Slot);
    });
  });
}

} // namespace accc::frontend
