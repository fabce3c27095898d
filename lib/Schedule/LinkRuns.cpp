//===- LinkRuns.cpp - One look-up for members that lie side by side -------===//

#include "Schedule/LinkRuns.h"

#include "Analysis/Liveness.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Parts.h"
#include "Schedule/Frames.h"

#include <set>

using namespace accc::ir;

namespace accc::schedule {
namespace {

/// A miss reads the runtime's zeros, which end after twice as many.
constexpr int64_t MostBytes = 64;

struct Member {
  ExprRef Object;
  int64_t Offset, Bytes;
};

/// Members that a variable has the kernel's address of.
struct Run {
  Member All;
  const Var *Start;
};

} // namespace

static std::optional<Member> memberAt(const ExprRef &E) {
  if (!E->Memory || E->Memory->Kind != Storage::Linked ||
      anyNode(E, [](const Expr &Node) { return Node.Kind == Op::Call; }))
    return std::nullopt;
  const ExprRef &Address = E->Ops[0];
  if (Address->Kind == Op::Add && asInt(Address->Ops[1]))
    return Member{Address->Ops[0], Address->Ops[1]->Int, sizeOf(E->Ty)};
  return Member{Address, 0, sizeOf(E->Ty)};
}

/// Whether \p S may give \p Object another value.
static bool mayChange(const Stmt &S, const ExprRef &Object) {
  return mentions(Object, varsWritten(S)) ||
         anyNode(Object, [&](const Expr &Read) {
           if (!Read.Memory || Read.Memory->Kind == Storage::Linked)
             return false;
           return anyStmt(S, [&](const Stmt &Part) {
             if (const auto *Write = Part.as<Store>())
               return Write->Place->Memory == Read.Memory ||
                      (isProgramMemory(Write->Place->Memory) &&
                       isProgramMemory(Read.Memory));
             // These may show what other work-items have written.
             return Part.is<Atomic>() ||
                    (Part.is<Effect>() &&
                     !asEffect(Part, Intrinsic::MindBudget));
           });
         });
}

static const Run *findRun(llvm::ArrayRef<Run> Open, const Member &Wanted) {
  for (const Run &Each : Open)
    if (same(Each.All.Object, Wanted.Object) &&
        Each.All.Offset <= Wanted.Offset &&
        Wanted.Offset + Wanted.Bytes <= Each.All.Offset + Each.All.Bytes)
      return &Each;
  return nullptr;
}

static ExprRef throughRuns(const ExprRef &E, llvm::ArrayRef<Run> Open) {
  std::optional<Member> Own = memberAt(E);
  if (const Run *Found = Own ? findRun(Open, *Own) : nullptr)
    return load(E->Ty, nullptr,
                use(Found->Start) + (Own->Offset - Found->All.Offset));
  std::vector<ExprRef> Ops;
  for (const ExprRef &Operand : E->Ops)
    Ops.push_back(throughRuns(Operand, Open));
  return Ops == E->Ops ? E : withOps(E, std::move(Ops));
}

/// The loads that \p S makes before anything else happens, inner ones first.
static std::vector<ExprRef> firstLoadsOf(const Stmt &S) {
  std::vector<ExprRef> Loads;
  if (S.is<Assign>() || S.is<Store>() || S.is<If>())
    for (const ExprRef &E : exprsOf(S))
      llvm::append_range(Loads, unguardedLoads(E));
  llvm::stable_sort(
      Loads, [](auto &A, auto &B) { return nodeCount(A) < nodeCount(B); });
  return Loads;
}

/// \p First, with the neighbours of its size that \p List is sure to read.
static Member widen(Member First, Stmts List) {
  std::set<int64_t> Offsets;
  int64_t Size = First.Bytes;
  for (const Stmt &S : List) {
    for (const ExprRef &Load : firstLoadsOf(S))
      if (std::optional<Member> Other = memberAt(Load);
          Other && Other->Bytes == Size && same(Other->Object, First.Object))
        Offsets.insert(Other->Offset);
    if (!(S.is<Assign>() || S.is<Store>() || S.is<Declare>()) ||
        mayChange(S, First.Object))
      break;
  }
  for (; First.Bytes < MostBytes && Offsets.contains(First.Offset - Size);
       First.Bytes += Size)
    First.Offset -= Size;
  while (First.Bytes < MostBytes &&
         Offsets.contains(First.Offset + First.Bytes))
    First.Bytes += Size;
  return First;
}

static void share(Body &List, std::vector<Run> Open, Symbols &Names) {
  auto CloseFor = [&](const Stmt &S) {
    llvm::erase_if(
        Open, [&](const Run &Each) { return mayChange(S, Each.All.Object); });
  };
  Body Out;
  for (auto [Index, S] : llvm::enumerate(List)) {
    for (const ExprRef &Load : firstLoadsOf(S)) {
      std::optional<Member> Own = memberAt(Load);
      if (!Own || findRun(Open, *Own))
        continue;
      Run New = {widen(*Own, Stmts(List).drop_front(Index)),
                 Names.makeVar("members", Type::Ptr)};
      ExprRef First =
          withOffset(Load, throughRuns(Own->Object, Open) + New.All.Offset);
      Out.push_back({Declare{New.Start}, S.Where});
      Out.push_back(
          {Assign{New.Start, call(Type::Ptr, Intrinsic::OpenLink,
                                  {i32(New.All.Bytes / Own->Bytes), First})},
           S.Where});
      Open.push_back(New);
    }
    if (isLoop(S))
      CloseFor(S);
    // The operands of an effect may be places.
    if (!S.is<Effect>())
      for (ExprRef *E : exprsOf(S))
        *E = anyNode(*E,
                     [](const Expr &Node) {
                       return has(Node.Callee, trait::MovesLanes);
                     })
                 ? *E
                 : throughRuns(*E, Open);
    for (Body *Inner : bodiesOf(S))
      share(*Inner, Open, Names);
    CloseFor(S);
    Out.push_back(std::move(S));
  }
  List = std::move(Out);
}

/// A call that returns leaves the pointer to its node as it is. Compilers take
/// such steps for an inner loop, and compute ahead of it, for each call, all
/// the addresses that any branch may need.
static void hideNodes(Stmt &Recursion) {
  VarSet Changed = varsWritten(Recursion);
  for (Stmt &Piece : Recursion.as<While>()->Stmts) {
    if (!Piece.is<If>())
      continue;
    Body &List = Piece.as<If>()->Then;
    VarSet Inbound = analysis::exposedIn(List), Nodes;
    forEachNode(List, [&](const ExprRef &E) {
      std::optional<Member> Own = memberAt(E);
      if (Own && Own->Object->Kind == Op::Cast)
        Own->Object = Own->Object->Ops[0];
      if (const Var *V = Own ? asVar(Own->Object) : nullptr;
          Inbound.contains(V) && Changed.contains(V) && sizeOf(V->Ty) == 8)
        Nodes.insert(V);
    });
    for (const Var *V : Nodes)
      List.insert(List.begin(),
                  {Effect{Intrinsic::HideLink, {use(V)}}, Piece.Where});
  }
}

bool shareLookUps(Region &R, Plan &Result) {
  const Array *Linked = linkedDataIn(R.Stmts);
  if (!Linked || anyStmt(R.Stmts, [&](const Stmt &S) {
        ExprRef Place = placeAccessedBy(S);
        return Place && Place->Memory == Linked;
      }))
    return false;
  for (Kernel &K : Result.Tasks)
    forEachStmt(K.Stmts, [](const Stmt &S) {
      if (runsRecursion(S))
        hideNodes(const_cast<Stmt &>(S));
    });
  for (auto *Kernels :
       {&Result.Gpu.Kernels, &Result.Cpu.Kernels, &Result.Tasks})
    for (Kernel &K : *Kernels)
      share(K.Stmts, {}, R.Names);
  return true;
}

} // namespace accc::schedule
