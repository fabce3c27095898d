//===- Lower.cpp - Lowering a compute construct as a whole ----------------===//

#include "Frontend/Lower/Lowering.h"

#include "Frontend/Lower/Addresses.h"
#include "IR/Messages.h"
#include "IR/Walk.h"

#include "llvm/Support/CrashRecoveryContext.h"

namespace accc::frontend {
namespace lowering {

Lowering::Lowering(const LoweringSite &Site, Usage Given, ir::Region &Region)
    : Site(Site), Context(Site.Context), Region(Region),
      Out(Region.Names, Region.Stmts), Around(Site), Uses(std::move(Given)),
      Root{Site.Function, &Uses} {
  if (Site.Compute.Pragma.Kind == DirectiveKind::Parallel)
    Region.Kind = ir::ConstructKind::Parallel;
  else if (Site.Compute.Pragma.Kind == DirectiveKind::Serial)
    Region.Kind = ir::ConstructKind::Serial;
}

void Lowering::listTransfers(const Directive &Pragma) {
  static const std::map<ClauseKind, const char *> Spellings = {
      {ClauseKind::Copy, "copy"},
      {ClauseKind::CopyIn, "copyin"},
      {ClauseKind::CopyOut, "copyout"},
      {ClauseKind::Create, "create"},
      {ClauseKind::NoCreate, "no_create"},
      {ClauseKind::Present, "present"},
      {ClauseKind::DevicePtr, "deviceptr"},
      {ClauseKind::DeviceResident, "device_resident"}};
  for (const Clause &C : Pragma.Clauses)
    if (auto Row = Spellings.find(C.Kind); Row != Spellings.end())
      for (const Section &Item : C.Sections)
        Region.Transfers.push_back(
            {Row->second, Item.Base.Text, Item.Text,
             Pragma.InclusiveRanges && Pragma.Kind == DirectiveKind::Kernels});
}

/// How many gangs run the whole body, or null if its loops are shared instead.
ExprRef Lowering::gangCount() {
  const Clause *Gangs = Site.Compute.Pragma.find(ClauseKind::NumGangs);
  if (!Gangs || HasGangLoop || Region.Kind != ir::ConstructKind::Parallel)
    return nullptr;
  ExprRef Count = ir::i64(1);
  for (auto [Index, Dimension] : llvm::enumerate(Gangs->Args)) {
    unsigned Known = widthOf(Gangs, Index);
    Count = Count * (Known ? ir::i64(Known)
                           : captureValue(Dimension.Text, ir::Type::I64));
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

/// Whether a scalar that lacks its reduction clause is lent to a pointer.
static bool lendsResult(const LoweringSite &Site, const Usage &Uses) {
  return llvm::any_of(Uses.Combined, [&](const clang::Decl *Variable) {
    return Uses.needsAddress(Variable) &&
           !rolesIn(Site)
                .lookup(llvm::cast<clang::ValueDecl>(Variable))
                .HasClause;
  });
}

/// Behind a table of pointers, analysis cannot see that iterations meet in such
/// a scalar, and would take the directive's word that they do not.
static void doubtTables(ir::Body &List, const Addresses &Pointers) {
  for (ir::Stmt &S : List) {
    if (auto *Loop = S.as<ir::While>(); Loop && Pointers.readsTable(S))
      Loop->Hints.Independent = false;
    for (ir::Body *Inner : ir::bodiesOf(S))
      doubtTables(*Inner, Pointers);
  }
}

void Lowering::lowerConstruct() {
  const Directive &Pragma = Site.Compute.Pragma;
  Out.Here = Region.Where = locate(Pragma.Where);
  Region.Function = nameOf(Site.Function);
  Region.VectorLength = widthOf(Pragma.find(ClauseKind::VectorLength));
  for (const Construct &Data : Site.Enclosing)
    listTransfers(Data.Pragma);
  listTransfers(Pragma);

  ir::Body Stmts = Out.collect([&] {
    for (const Clause &C : Pragma.Clauses)
      if (C.Kind == ClauseKind::FirstPrivate ||
          (C.Kind == ClauseKind::Private && !Pragma.Combined))
        for (const Section &Item : C.Sections)
          privatize(Item, C.Kind == ClauseKind::FirstPrivate);
    if (Pragma.Combined)
      planLoops(Site.Compute);
    withOwnReductions(
        [&] { scope([&] { statement(Site.Compute.Governed); }); });
  });

  if (!TooLarge)
    TooLarge = findExcess(Stmts, Region.Where);
  // The later passes need not spend their time on it.
  if (TooLarge)
    return Out.add(ir::Obstacle{*TooLarge});

  if (lendsResult(Site, Uses))
    doubtTables(Stmts, Addresses(Stmts));
  auto EmitGang = [&](const ExprRef &) {
    Out.append(std::move(GangPrologue));
    Out.append(std::move(Stmts));
  };
  ExprRef Gangs = gangCount();
  ir::LoopHints Hints{.Independent = true, .Gang = true};
  ir::Body Setup = Out.collect([&] {
    for (const Clause &C : Pragma.Clauses)
      if (Gangs && C.Kind == ClauseKind::Reduction)
        addReductions(C, Hints);
  });
  Out.append(std::move(Prologue));
  Out.append(std::move(Setup));
  if (Gangs)
    Out.repeat(Gangs, EmitGang, std::move(Hints));
  else
    EmitGang(nullptr);
  nameGlobals();
}

Landmarks Lowering::landmarks() const {
  Landmarks Marks{DirectedLoops};
  for (const auto &[Variable, Copy] : Copies)
    if (isFirstPrivateByDefault(Site, Uses, Variable))
      Marks.Scalars[Copy.Variable ? Holder(Copy.Variable)
                                  : Copy.Address->Memory] =
          llvm::cast<clang::ValueDecl>(Variable);
  return Marks;
}

VariableSet reductionsInLoweredCode(const LoweringSite &Site,
                                    const Usage &Uses) {
  auto IsCopied = [&](const clang::Decl *Variable) {
    return isFirstPrivateByDefault(Site, Uses, Variable);
  };
  VariableSet Found;
  if (Site.Compute.Pragma.Kind != DirectiveKind::Parallel ||
      Site.Compute.Governed == Site.Function->getBody() ||
      (llvm::none_of(Uses.Addressed, IsCopied) &&
       llvm::none_of(Uses.Assigned, IsCopied)))
    return Found;
  // A fault is reported when the construct is lowered in earnest.
  llvm::CrashRecoveryContext().RunSafely([&] {
    ir::Region Region;
    Lowering Trial(Site, Uses, Region);
    Trial.lowerConstruct();
    Found = traceReductions(Site, Region.Stmts, Trial.landmarks());
  });
  return Found;
}

} // namespace lowering

ir::Region lower(const LoweringSite &Site) {
  ir::Region Region;
  lowering::Lowering(Site, lowering::usageOf(Site), Region).lowerConstruct();
  return Region;
}

ir::Region lowerRoutine(const LoweringSite &Site) {
  ir::Region Routine;
  lowering::Lowering(Site, lowering::usageOf(Site), Routine).lowerRoutine();
  // Forms that differ in nothing else are then the same.
  Routine.Kind = ir::ConstructKind::Kernels;
  return Routine;
}

} // namespace accc::frontend
