//===- ProgramWriter.cpp - Kernels, and the launches of them --------------===//

#include "Schedule/Kernels/ProgramWriter.h"

#include "Analysis/Liveness.h"

#include "Schedule/Frames.h"
#include "Schedule/Kernels/Reciprocals.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// For the slices of one kernel together.
constexpr int64_t MaxSliceBytes = int64_t{256} << 20;
constexpr int64_t StackBytesPerUnit = 32 << 20;
constexpr int64_t SliceAlignment = 16;

int64_t Kernel::localBytes() const {
  // Drivers pad each array to its alignment.
  constexpr int64_t MostAlignment = 64;
  int64_t Bytes = 0;
  for (const Array *Memory : arraysUsed(Stmts))
    if (Memory->Kind == Storage::Group)
      Bytes += llvm::alignTo(*asInt(Memory->Bytes), MostAlignment);
  return Bytes;
}

Grid Grid::line(const ExprRef &Groups, unsigned Items) {
  Grid Shape;
  Shape.Groups[0] = Groups;
  Shape.Items[0] = i32(Items);
  return Shape;
}

void NestRemarks::set(const Dim &D, const Message &Phrase) {
  for (const Var *Counter : D.Merged)
    Clauses[Counter] = Phrase;
}

void NestRemarks::note(const Dim &D, const Message &Note) {
  Notes[D.Counter].push_back(Note);
}

void ProgramWriter::launch(const Location &Where, ir::Stmts Stmts,
                           const Grid &Shape, unsigned FixedItems) {
  Body Own = Stmts.vec();
  if (Limits.Items > 1)
    multiplyByReciprocals(*this, Own);
  Stmts = Own;
  Kernel K = {Where, {}, FixedItems};
  K.Way = OpenWay;
  K.IsSpare = IsSpare;
  K.MostItems = FixedItems ? FixedItems : Limits.Items;
  for (const Var *V : exposedIn(Stmts)) {
    if (ExprRef Cell = Scalars.Places.lookup_or(V, Starts.lookup(V)))
      K.Stmts.push_back({Assign{V, Cell}});
    else
      K.Scalars.push_back(V);
  }
  append(K.Stmts, Stmts);
  ArraySet Declared = arraysDeclared(K.Stmts);
  for (const Array *Memory : arraysUsed(K.Stmts))
    if (!Declared.contains(Memory) && !isEmbedded(Memory))
      K.Arrays.push_back(Memory);

  Effect Launch = {Intrinsic::Launch,
                   {i32(static_cast<int64_t>(Kernels.size()))}};
  llvm::append_range(Launch.Args, Shape.Groups);
  llvm::append_range(Launch.Args, Shape.Items);
  Host.add(std::move(Launch));
  Kernels.push_back(std::move(K));
}

const Array *ProgramWriter::scratch(const std::string &Name,
                                    const ExprRef &Bytes) {
  const Array *Memory = P.R.Names.makeArray(Name, Storage::Scratch);
  Host.add(Effect{Intrinsic::Scratch, {addressOf(Memory), Bytes}});
  return Memory;
}

ExprRef ProgramWriter::startOf(const Var *V) {
  ExprRef Cell = Scalars.Places.lookup(V);
  if (!Cell)
    return nullptr;
  const Var *Start = P.R.Names.makeVar(V->Name + "_start", V->Ty);
  Starts[Start] = Cell;
  return use(Start);
}

void ProgramWriter::storeCells(Builder &Out,
                               llvm::ArrayRef<const Var *> Vars) const {
  for (const Var *V : Vars)
    if (ExprRef Cell = Scalars.Places.lookup(V))
      Out.add(Store{Cell, use(V)});
}

Body ProgramWriter::catchTraps(Body List) const {
  if (!contains<Trap>(List))
    return List;
  unsigned Label = P.R.Names.makeLabel();
  replaceStmts(List, [&](Stmt &S) -> Body {
    if (!S.is<Trap>())
      return {std::move(S)};
    bool IsFull = S.as<Trap>()->Kind == Trap::NoRoom;
    return {
        {Effect{IsFull ? Intrinsic::NoRoom : Intrinsic::ErrorBranch}, S.Where},
        {Leave{Label}}};
  });
  return {{Block{Label, std::move(List)}}};
}

bool ProgramWriter::isOnHost(const ExprRef &E) const {
  return !anyNode(E, [&](const Expr &Node) {
    return Node.Kind == Op::Load || Scalars.Places.contains(Node.Variable);
  });
}

ExprRef ProgramWriter::computeUnits() const {
  return call(Type::I64, Intrinsic::ComputeUnits);
}

ExprRef ProgramWriter::coresFor(const Nest &N) {
  if (!N.roundsByCut() && N.roundedUpdates().empty())
    return Host.let("cores", computeUnits());
  // Both the blocks and their number then grow with the work.
  constexpr double WorkRootPerCore = 48, MostCores = 512;
  ExprRef Root = call(Type::F64, Intrinsic::Sqrt, {Work});
  return Host.let("cores", cast(Type::I64, minOf(Root / real(WorkRootPerCore),
                                                 real(MostCores))) +
                               1);
}

void ProgramWriter::fit(llvm::function_ref<void()> Write) {
  constexpr int64_t LeastLocalBytes = 16 << 10;
  static constexpr std::pair<const char *, GroupLimits> Spares[] = {
      {"spare-lean", {GroupItems, LeastLocalBytes}},
      {"spare-narrow", {32, LeastLocalBytes}}};

  size_t First = Kernels.size();
  Body Launches = Host.nested(Write);
  GroupLimits Needed = {1, 0};
  for (const Kernel &K : llvm::drop_begin(Kernels, First))
    Needed = {std::max(Needed.Items, K.MostItems),
              std::max(Needed.LocalBytes, K.localBytes())};
  const auto *Next = llvm::find_if(Spares, [&](const auto &Spare) {
    const GroupLimits &Less = Spare.second;
    return (Less.Items < Limits.Items || Less.LocalBytes < Limits.LocalBytes) &&
           (Less.Items < Needed.Items || Less.LocalBytes < Needed.LocalBytes);
  });
  if (Next == std::end(Spares))
    return Host.append(Launches);

  for (Kernel &K : llvm::drop_begin(Kernels, First))
    K.HasSpare = true;
  Host.add(If{call(Type::Bool, Intrinsic::TryKernels,
                   {i32(Needed.Items), i64(Needed.LocalBytes)}),
              std::move(Launches),
              {}});
  Host.when(negate(call(Type::Bool, Intrinsic::KernelsFitted)), [&] {
    llvm::SaveAndRestore Smaller(Limits, Next->second);
    llvm::SaveAndRestore<std::string> Open(OpenWay, Next->first);
    llvm::SaveAndRestore Spare(IsSpare, true);
    fit(Write);
  });
}

Program ProgramWriter::finish() {
  Program Result = {std::move(Kernels), Host.take()};
  moveToMemory(Result.Host, Scalars.Places);
  return Result;
}

void Slices::take(ProgramWriter &W, Body &List, int64_t MaxBytes,
                  const ExprRef &Owner) {
  for (const Array *Memory : arraysDeclared(List))
    if (Memory->Kind == Storage::Private &&
        asInt(Memory->Bytes).value_or(INT64_MAX) > MaxBytes)
      move(W, List, Memory, Owner);
}

void Slices::move(ProgramWriter &W, Body &List, const Array *Memory,
                  const ExprRef &Owner) {
  ExprRef Bytes = ceilDiv(maxOf(Memory->Bytes, i64(1)), i64(SliceAlignment)) *
                  SliceAlignment;
  const Array *All = W.P.R.Names.makeArray(Memory->Name, Storage::Scratch);
  redirect(List, Memory, All, Owner * Bytes);
  undeclare(List, Memory);
  Arrays.emplace_back(All, Bytes);
  // Stacks and heaps are mostly unused, and so may be generous.
  if (const Var *Room = roomOf(W.P.R); Room && mentions(Bytes, Room))
    Budget = maxOf(W.computeUnits() * StackBytesPerUnit, i64(MaxSliceBytes));
  else if (!Budget)
    Budget = i64(MaxSliceBytes);
}

ExprRef Slices::maxOwners() const {
  ExprRef Total = i64(0);
  for (const auto &Entry : Arrays)
    Total = Total + Entry.second;
  return Arrays.empty() ? nullptr : maxOf(Budget / Total, i64(1));
}

void Slices::allocate(ProgramWriter &W, const ExprRef &Owners) const {
  for (const auto &[Memory, Bytes] : Arrays)
    W.Host.add(Effect{Intrinsic::Scratch, {addressOf(Memory), Owners * Bytes}});
}

void emitPoint(Builder &Out, llvm::ArrayRef<Dim> Band,
               llvm::ArrayRef<ExprRef> Steps, Stmts Point) {
  if (Band.empty()) {
    Out.append(Point);
    return;
  }
  const Dim &D = Band.front();
  ExprRef Count = expanded(wide(D.End) - wide(D.Begin));
  Out.when(same(Count, D.Extent) ? boolean(true) : lt(Steps.front(), Count),
           [&] {
             Out.define(D.Counter, wide(D.Begin) + Steps.front());
             emitPoint(Out, Band.drop_front(), Steps.drop_front(), Point);
           });
}

std::vector<ExprRef> splitIndex(const ExprRef &Index,
                                llvm::ArrayRef<ExprRef> Extents) {
  std::vector<ExprRef> Steps(Extents.size());
  ExprRef Rest = Index;
  for (size_t I = Extents.size(); I-- > 0;) {
    Steps[I] = I == 0 ? Rest : Rest % Extents[I];
    Rest = Rest / Extents[I];
  }
  return Steps;
}

std::vector<ExprRef> extentsOf(ProgramWriter &W, const Nest &N) {
  std::vector<ExprRef> Extents;
  Extents.reserve(N.Band.size());
  for (const Dim &D : N.Band)
    Extents.push_back(W.Host.let(D.Counter->Name + "_count", N.countOf(D)));
  return Extents;
}

ExprRef productOf(llvm::ArrayRef<ExprRef> Factors) {
  ExprRef Product = i64(1);
  for (const ExprRef &Factor : Factors)
    Product = Product * Factor;
  return Product;
}

ExprRef orderIn(llvm::ArrayRef<Dim> Band, llvm::ArrayRef<ExprRef> Extents) {
  ExprRef Order = i64(0);
  for (auto [D, Extent] : llvm::zip(Band, Extents))
    Order = Order * Extent + (wide(use(D.Counter)) - wide(D.Begin));
  return Order;
}

} // namespace accc::schedule
