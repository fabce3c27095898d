//===- Heap.cpp - An array for each place that allocates ------------------===//

#include "Normalize/Heap.h"

#include "IR/Messages.h"
#include "Normalize/Steps.h"
#include "Symbolic/Polynomial.h"

#include <numeric>

namespace accc::norm {

/// An arena starts with room for so many of its units, or for so many bytes.
constexpr int64_t FirstUnits = 4, FirstArenaBytes = 1024;

ArraySet poolsIn(Stmts List) {
  ArraySet Pools;
  forEachStmt(List, [&](const Stmt &S) {
    if (const Effect *Request = asEffect(S, Intrinsic::Allocate))
      Pools.insert(Request->Args[Pool]->Memory);
  });
  return Pools;
}

ArraySet poolsBehind(const ExprRef &Pointer, PointsTo &Pointers,
                     const ArraySet &Pools) {
  ArraySet Found;
  if (Pointer->Ty == Type::Ptr)
    for (const MemoryRange &Target : Pointers.targetsOf(Pointer))
      if (Pools.contains(Target.Object->Memory))
        Found.insert(Target.Object->Memory);
  return Found;
}

static ExprRef offsetIn(const ExprRef &Pointer, const Array *Memory) {
  return cast(Type::I64, Pointer) - cast(Type::I64, addressOf(Memory));
}

/// The made-up addresses of the region's arrays lie further apart than this.
ExprRef pointsInto(const ExprRef &Pointer, const Array *Memory) {
  return lt(cast(Type::U64, offsetIn(Pointer, Memory)),
            constant(Type::U64, int64_t{1} << 47));
}

namespace {

/// For the region and for each loop around a statement: its body, and which of
/// that body's own statements holds it.
using Position = std::vector<std::pair<const Body *, size_t>>;

struct Site {
  /// Its array must be declared before this.
  Position Start;
  /// The most loops around it, plus one.
  size_t Depth = 0;
  Location Where;
  /// Offsets are multiples of this, which shows analysis where members lie.
  int64_t Unit = 0;
  bool MustBeFreed = false;
  /// The arrays that may hold its pointers.
  ArraySet Holders;
  /// In units: where the latest block begins, and ends.
  const Var *Latest = nullptr, *Top = nullptr;
  /// The number of blocks in use.
  const Var *Live = nullptr;

  bool isArena() const { return Depth > Start.size(); }
};

class Placer {
public:
  Placer(Context &C, ArraySet Pools)
      : C(C), Pools(std::move(Pools)), Pointers(C) {}
  void run();

private:
  void survey(const Body &List, Position &At, bool IsOfLoop);
  void survey(const Stmt &S, const Position &At);
  void findScopes();
  void nameArrays();
  void declare(Body &List);
  ExprRef isIn(const ExprRef &Pointer, const Array *Memory);
  If ifFull(Array *Memory, const ExprRef &Bytes, const Location &Where);
  void allocate(const Effect &Request, const Location &Where, Body &Out);
  void release(const ExprRef &Pointer, const Location &Where, Body &Out);

  Context &C;
  const ArraySet Pools;
  PointsTo Pointers;
  llvm::MapVector<const Array *, Site> Sites;
  ArraySet Sized;
  /// Of the variables and of the arrays.
  llvm::DenseMap<const void *, Position> Declarations;
};

} // namespace

/// Moves \p Start so that it is ahead of \p More too. Returns whether it moved.
static bool include(Position &Start, const Position &More) {
  if (Start.empty() || More.empty())
    return Start.empty() && !(Start = More).empty();
  size_t Shared = 1;
  while (Shared < std::min(Start.size(), More.size()) &&
         Start[Shared].first == More[Shared].first)
    ++Shared;
  Position Before = Start;
  Start.resize(Shared);
  Start.back().second = std::min(Start.back().second, More[Shared - 1].second);
  return Start != Before;
}

/// What the elements of a block of \p Bytes seem to take, or a multiple.
static int64_t strideOf(const ExprRef &Bytes) {
  constexpr int64_t MostBytes = 1 << 16;
  Polynomial Size(cast(Type::I64, Bytes));
  int64_t Stride = std::gcd(Size.stride(), Size.constantTerm());
  return Stride > 0 && Stride <= MostBytes ? Stride : 1;
}

void Placer::survey(const Stmt &S, const Position &At) {
  if (const auto *Life = S.as<Declare>()) {
    Declarations[Life->Memory ? static_cast<const void *>(Life->Memory)
                              : Life->Variable] = At;
    if (Life->Variable)
      for (const Array *Memory :
           poolsBehind(use(Life->Variable), Pointers, Pools))
        include(Sites[Memory].Start, At);
  }
  for (const ExprRef &E : exprsOf(S))
    forEachNode(E, [&](const ExprRef &Node) {
      if (Pools.contains(Node->Memory))
        include(Sites[Node->Memory].Start, At);
    });
  if (ExprRef Place = placeWrittenBy(S))
    for (const Array *Memory : poolsBehind(exprsOf(S).back(), Pointers, Pools))
      for (const MemoryRange &Holder : Pointers.targetsOf(Place->Ops[0]))
        Sites[Memory].Holders.insert(Holder.Object->Memory);
  if (const Effect *Request = asEffect(S, Intrinsic::Allocate)) {
    Site &Own = Sites[Request->Args[Pool]->Memory];
    Own.Depth = std::max(Own.Depth, At.size());
    Own.Where = S.Where;
    Own.Unit =
        std::lcm(strideOf(Request->Args[Size]), Request->Args[Alignment]->Int);
    Own.MustBeFreed |= asInt(Request->Args[MustBeFreed]) == 1;
  }
}

void Placer::survey(const Body &List, Position &At, bool IsOfLoop) {
  if (IsOfLoop)
    At.emplace_back(&List, 0);
  for (auto [Index, S] : llvm::enumerate(List)) {
    if (IsOfLoop)
      At.back().second = Index;
    survey(S, At);
    for (const Body *Inner : bodiesOf(S))
      survey(*Inner, At, isLoop(S));
  }
  if (IsOfLoop)
    At.pop_back();
}

/// The array that \p S reads the offset of a new block from, or null.
static const Array *poolAskedBy(const Stmt &S, const ArraySet &Pools) {
  const auto *Read = S.as<Atomic>();
  const Array *Memory = Read ? Read->Place->Ops[0]->Memory : nullptr;
  return Read && Read->Place->Ops[0]->Kind == Op::AddressOf &&
                 Pools.contains(Memory)
             ? Memory
             : nullptr;
}

void Placer::findScopes() {
  Position At;
  survey(C.R.Stmts, At, true);
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    if (const Array *Memory = poolAskedBy(S, Pools))
      include(Sites[Memory].Start, Declarations.lookup(varSetBy(S)));
  });
  for (bool Moved = true; std::exchange(Moved, false);)
    for (Site &Own : llvm::make_second_range(Sites))
      for (const Array *Holder : Own.Holders)
        Moved |= include(Own.Start, Pools.contains(Holder)
                                        ? Position(Sites[Holder].Start)
                                        : Declarations.lookup(Holder));
}

void Placer::declare(Body &List) {
  for (Stmt &S : List)
    for (Body *Inner : bodiesOf(S))
      declare(*Inner);
  std::map<size_t, Body, std::greater<>> Starts;
  for (const auto &[Memory, Own] : Sites) {
    if (Own.Start.back().first != &List)
      continue;
    append(Starts[Own.Start.back().second],
           {{Declare{nullptr, Memory}, Own.Where},
            {Assign{Own.Top, i64(0)}},
            {Assign{Own.Live, i64(0)}}});
    if (!Own.MustBeFreed)
      continue;
    Stmt Leak = obstacle(Own.Where, msg::StoredAllocation(),
                         msg::OutlivesRegion(), msg::AllocateOutside());
    List.push_back(
        leaves(List)
            ? Leak
            : Stmt{If{ne(use(Own.Live), i64(0)), {{Trap{}, Own.Where}}, {}},
                   Own.Where});
  }
  for (const auto &[Index, Start] : Starts)
    List.insert(List.begin() + static_cast<ptrdiff_t>(Index), Start.begin(),
                Start.end());
}

ExprRef Placer::isIn(const ExprRef &Pointer, const Array *Memory) {
  MemoryRanges Targets = Pointers.targetsOf(Pointer);
  auto IsIn = [&](const MemoryRange &Target) {
    return Target.Object->Memory == Memory;
  };
  if (llvm::all_of(Targets, IsIn))
    return boolean(true);
  if (llvm::all_of(Targets, [&](const MemoryRange &Target) {
        return IsIn(Target) || Target.Object->Kind == Root::Null;
      }))
    return ne(Pointer, constant(Type::Ptr, 0));
  return pointsInto(Pointer, Memory);
}

/// For an array that holds one block.
If Placer::ifFull(Array *Memory, const ExprRef &Bytes, const Location &Where) {
  Sized.insert(Memory);
  return {fitBlock(Memory, Bytes, llvm::find(Sized, Memory) - Sized.begin()),
          {{Trap{Trap::NoRoom}, Where}},
          {}};
}

void Placer::allocate(const Effect &Request, const Location &Where, Body &Out) {
  auto *Memory = const_cast<Array *>(Request.Args[Pool]->Memory);
  const Site &Own = Sites[Memory];
  auto Add = [&](auto Node) { Out.push_back({std::move(Node), Where}); };
  const ExprRef &Bytes = Request.Args[Size], &Old = Request.Args[OldBlock];
  ExprRef Signed = cast(Type::I64, Bytes), Top = use(Own.Top);

  // No block knows its size, so realloc copies what follows the old one too.
  const Var *Kept = C.makeVar("kept", Type::I64);
  ExprRef Following = i64(0);
  for (const Array *From : poolsBehind(Old, Pointers, Pools))
    Following =
        select(isIn(Old, From),
               use(Sites[From].Top) * Sites[From].Unit - offsetIn(Old, From),
               Following);
  Add(Assign{Kept, Following});

  if (Own.isArena()) {
    Memory->Bytes = growingSize(
        C, std::max(FirstUnits, FirstArenaBytes / Own.Unit) * Own.Unit);
    Add(If{le(cast(Type::U64, Memory->Bytes - Top * Own.Unit), Bytes),
           {{Trap{Trap::NoRoom}, Where}},
           {}});
  } else {
    Add(ifFull(Memory, Bytes, Where));
  }
  Add(Assign{Own.Latest, Own.isArena() ? Top : i64(0)});
  Add(Assign{Own.Top, use(Own.Latest) +
                          (maxOf(Signed, i64(1)) + (Own.Unit - 1)) / Own.Unit});
  Add(Assign{Own.Live, use(Own.Live) + 1});
  if (asInt(Following) == 0)
    return;
  Type Word = Request.Args[Element]->Ty;
  int64_t Step = sizeOf(Word);
  const Var *Index = C.makeVar("k", Type::I64),
            *Count = C.makeVar("count", Type::I64);
  ExprRef At = use(Index) * Step;
  Add(Assign{Count, (minOf(use(Kept), Signed) + (Step - 1)) / Step});
  Store Copy = {load(Word, nullptr,
                     addressOf(Memory) + (use(Own.Latest) * Own.Unit + At)),
                load(Word, nullptr, Old + At)};
  Out.push_back({For{Index, i64(0), use(Count), {{Copy, Where}}}});
}

void Placer::release(const ExprRef &Pointer, const Location &Where, Body &Out) {
  for (const Array *Memory : poolsBehind(Pointer, Pointers, Pools)) {
    const Site &Own = Sites[Memory];
    Body Count = {{Assign{Own.Live, use(Own.Live) - 1}, Where}};
    if (Own.isArena())
      Count.push_back({Assign{Own.Top, select(eq(use(Own.Live), i64(0)), i64(0),
                                              use(Own.Top))},
                       Where});
    Out.push_back({If{isIn(Pointer, Memory), std::move(Count), {}}, Where});
  }
}

/// Reports call an array as the user's first subscript of it does.
void Placer::nameArrays() {
  ArraySet Named;
  forEachNode(C.R.Stmts, [&](const ExprRef &Node) {
    size_t Length = Node->Spelling.find('[');
    if (Length == std::string::npos || Node->Spelling.starts_with('_'))
      return;
    for (const Array *Memory : poolsBehind(Node->Ops[0], Pointers, Pools))
      if (Named.insert(Memory))
        const_cast<Array *>(Memory)->Name = Node->Spelling.substr(0, Length);
  });
}

void Placer::run() {
  findScopes();
  nameArrays();
  for (Site &Own : llvm::make_second_range(Sites)) {
    Own.Latest = C.makeVar("block_start", Type::I64);
    Own.Top = C.makeVar("heap", Type::I64);
    Own.Live = C.makeVar("heap", Type::I64);
    if (!Own.isArena())
      Own.Unit = BlockAlignment;
  }
  declare(C.R.Stmts);
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    // Such as the buffer for sorting a block.
    if (const Effect *Varying = asEffect(S, Intrinsic::Size)) {
      auto *Memory = const_cast<Array *>(Varying->Args[0]->Memory);
      if (Sized.insert(Memory))
        Memory->Bytes = nullptr;
      return Out.push_back(
          {ifFull(Memory, cast(Type::U64, Varying->Args[1]), S.Where),
           S.Where});
    }
    if (const Effect *Request = asEffect(S, Intrinsic::Allocate))
      return allocate(*Request, S.Where, Out);
    if (const Effect *Release = asEffect(S, Intrinsic::Free))
      return release(Release->Args[0], S.Where, Out);
    if (const Array *Memory = poolAskedBy(S, Pools))
      S.Node =
          Assign{varSetBy(S), use(Sites[Memory].Latest) * Sites[Memory].Unit};
    Out.push_back(std::move(S));
  });
}

bool placeHeap(Context &C) {
  ArraySet Pools = poolsIn(C.R.Stmts);
  if (Pools.empty())
    return eraseStmts(
        C.R.Stmts, [](const Stmt &S) { return asEffect(S, Intrinsic::Free); });
  // The declarations tell how long each pointer lives.
  splitLives(C);
  Placer(C, std::move(Pools)).run();
  return true;
}

} // namespace accc::norm
