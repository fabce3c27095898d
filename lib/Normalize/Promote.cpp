//===- Promote.cpp - Memory at fixed addresses becomes variables ----------===//
//
// That is a member of one of the region's own objects, or a place in the
// program's memory, which an Input then reads and a Result writes back.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Markers.h"
#include "Normalize/Naming.h"
#include "Normalize/Steps.h"

namespace accc::norm {

/// The bits of \p Value, as another type of the same size.
static ExprRef reinterpret(Type Ty, const ExprRef &Value) {
  if (Ty == Value->Ty || (!isFloat(Ty) && !isFloat(Value->Ty)))
    return cast(Ty, Value);
  if (Value->Kind == Op::Bitcast)
    return reinterpret(Ty, Value->Ops[0]);
  return bitcast(Ty, Value);
}

/// A Bool would lose the bits of the other members of a union.
static Type typeOf(const Cluster &Place) {
  for (const ExprRef &Access : Place.Accesses)
    if (Access->Ty != Type::Bool)
      return Access->Ty;
  return Type::Bool;
}

namespace {

class Promoter {
public:
  explicit Promoter(Context &C) : C(C), Pointers(C) {}
  bool run();

private:
  const Var *promoteProgramPlace(const Cluster &Place);
  const Var *variableAt(const ExprRef &Address);
  void expand(Stmt &S, Body &Out);

  Context &C;
  PointsTo Pointers;
  llvm::DenseMap<const Root *, std::map<int64_t, const Var *>> Variables;
  llvm::DenseMap<const Array *, std::vector<const Var *>> Members;
  /// Gives the variables that the region changes their starting values.
  Body Prologue;
};

} // namespace

const Var *Promoter::promoteProgramPlace(const Cluster &Place) {
  const Var *Holder = Place.Bytes.Object->Pointer;
  Type Ty = typeOf(Place);
  const Capture *Captured = C.captureIn(Holder);
  bool HostCopy = Captured && Captured->HostCopy;
  ExprRef Address = use(Holder) + Place.Bytes.Begin;
  const Var *Start =
      C.addInput(scalarName(Place), load(Ty, nullptr, Address), HostCopy);
  for (const ExprRef &Access : Place.Accesses)
    if (Access->PointeeBytes >= 0)
      C.Pointees.try_emplace(Start, Access);
  if (!Place.IsWritten)
    return Start;
  const Var *Working = C.cloneVar(Start);
  Prologue.push_back({Assign{Working, use(Start)}});
  if (!HostCopy)
    C.R.Results.push_back({Working, Address});
  return Working;
}

const Var *Promoter::variableAt(const ExprRef &Address) {
  std::optional<MemoryRange> Byte = Pointers.fixedByte(Address);
  if (!Byte)
    return nullptr;
  auto &OfObject = Variables[Byte->Object];
  auto Found = OfObject.find(Byte->Begin);
  return Found == OfObject.end() ? nullptr : Found->second;
}

void Promoter::expand(Stmt &S, Body &Out) {
  if (const auto *Write = S.as<Store>())
    if (const Var *V = variableAt(Write->Place->Ops[0]))
      S.Node = Assign{V, reinterpret(V->Ty, Write->Value)};
  if (const auto *Life = S.as<Declare>(); Life && Life->Memory)
    for (const Var *V : Members.lookup(Life->Memory))
      Out.push_back({Declare{V}, S.Where});
  Out.push_back(std::move(S));
}

bool Promoter::run() {
  bool Changed = false;
  for (const Cluster &Place : Pointers.clusters()) {
    const Root *Object = Place.Bytes.Object;
    if (!Place.IsScalar || wasPromoted(C, Place.Bytes) ||
        (Object->Memory && Object->Memory->Kind != Storage::Private))
      continue;
    const Var *V = Object->Memory ? C.makeVar(scalarName(Place), typeOf(Place))
                                  : promoteProgramPlace(Place);
    Variables[Object][Place.Bytes.Begin] = V;
    Changed = true;
    if (Object->Memory) {
      Members[Object->Memory].push_back(V);
      C.Promoted[Object->Memory][Place.Bytes.Begin] = Place.Bytes.End;
    }
  }
  Body &Code = C.R.Stmts;
  Changed |= resolveReductions(Code, [&](const ExprRef &Address) {
    return ReductionClause{{}, variableAt(Address)};
  });
  expandStmts(Code, [&](Stmt &S, Body &Out) { expand(S, Out); });
  rewrite(Code, [&](const ExprRef &Node) {
    const Var *V = Node->Kind == Op::Load ? variableAt(Node->Ops[0]) : nullptr;
    return V ? reinterpret(Node->Ty, use(V)) : Node;
  });
  Code.insert(Code.begin(), Prologue.begin(), Prologue.end());
  return Changed;
}

bool promoteFixedPlaces(Context &C) { return Promoter(C).run(); }

} // namespace accc::norm
