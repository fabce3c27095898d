//===- ArrayMap.cpp - The array that holds each byte ----------------------===//

#include "Normalize/ArrayMap.h"

#include "Normalize/Naming.h"
#include "Symbolic/Polynomial.h"
#include "Symbolic/Simplify.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>
#include <set>

namespace accc::norm {

ArrayMap::ArrayMap(Context &C, PointsTo &Pointers)
    : C(C), Clusters(Pointers.clusters()) {
  for (const Cluster &Place : Clusters)
    ByRoot[Place.Bytes.Object].push_back(&Place);
}

const Cluster *ArrayMap::clusterAt(const Root *Object, int64_t Byte) const {
  for (const Cluster *Place : ByRoot.lookup(Object))
    if (Place->Bytes.Begin <= Byte && Byte < Place->Bytes.End)
      return Place;
  return nullptr;
}

Array *ArrayMap::makeArray(const Cluster &Place, Storage Kind) {
  return C.ProgramArrays.emplace_back(
      C.R.Names.makeArray(arrayName(Place), Kind));
}

/// The sizes of the rows that the type of its root declares within \p Bytes.
static std::vector<int64_t> rowSizesIn(const Context &C,
                                       const MemoryRange &Bytes) {
  const Capture *Captured = C.captureIn(Bytes.Object->Pointer);
  ExprRef Read = C.Pointees.lookup(Bytes.Object->Pointer);
  std::set<int64_t> Sizes;
  for (auto [Offset, Size] : Captured ? Captured->Rows
                             : Read   ? Read->PointeeRows
                                      : DeclaredRows())
    if (Size && Bytes.Begin <= Offset && Offset + Size < Bytes.End &&
        !(Captured && static_cast<uint64_t>(Size) == Captured->Bytes))
      Sizes.insert(Size);
  return {Sizes.begin(), Sizes.end()};
}

ArrayMap::Home ArrayMap::makeHostArray(const Cluster &Place) {
  const MemoryRange &Bytes = Place.Bytes;
  const Var *Pointer = Bytes.Object->Pointer;
  const Capture *Captured = C.captureIn(Pointer);
  Array *Made = makeArray(Place, Storage::Host);
  Made->HostCopy = Captured && Captured->HostCopy;
  Made->RowBytes = rowSizesIn(C, Bytes);
  bool IsSized =
      Captured && Captured->Kind == Capture::Address && Captured->Bytes;
  if (!Bytes.isWhole()) {
    bool MayRunOn = Bytes.MayRunOn && !(IsSized && Captured->IsVariable);
    Made->Base = use(Pointer) + Bytes.Begin;
    (MayRunOn ? Made->LikelyBytes : Made->Bytes) = i64(Bytes.End - Bytes.Begin);
    return {Made, Bytes.Begin};
  }
  Made->Base = use(Pointer);
  if (const Extent *Known = C.extentFrom(Pointer))
    (Known->IsView ? Made->LikelyBytes : Made->Bytes) = asOffset(simplified(
        cast(Type::I64, Known->End) - cast(Type::I64, Known->Begin)));
  // A reference may be one to the first of many.
  auto IsAll = [&](const DeclaredRow &Row) {
    return static_cast<uint64_t>(Row.Bytes) == Captured->Bytes;
  };
  if (IsSized && (Captured->IsVariable || llvm::any_of(Captured->Rows, IsAll)))
    (Captured->IsVariable ? Made->Bytes : Made->LikelyBytes) =
        i64(static_cast<int64_t>(Captured->Bytes));
  return {Made};
}

/// The same member of different elements leads to the same array of rows.
ArrayMap::Home ArrayMap::makeRows(const Cluster &Place) {
  const Root &Object = *Place.Bytes.Object;
  const Array *Parent = find(Object.Parent, Object.Within).Memory;
  int64_t Stride = 0;
  for (const ExprRef &Access :
       clusterAt(Object.Parent, Object.Within)->Accesses)
    if (ExprRef Varying = partsOf(Access->Ops[0]).Varying)
      Stride = std::gcd(Stride, Polynomial::linear(asOffset(Varying)).stride());
  int64_t Field = Stride ? llvm::mod(Object.Field, Stride) : Object.Field;
  const Array *&Rows = RowsByField[{Parent, Field}];
  if (!Rows) {
    Array *Made = makeArray(Place, Storage::Rows);
    Made->Parent = Parent;
    Rows = Made;
  }
  return {Rows};
}

ArrayMap::Home ArrayMap::find(const Root *Object, int64_t Byte) {
  if (Object->Kind == Root::Own)
    return {Object->Memory};
  const Cluster *Place = clusterAt(Object, Byte);
  if (!Place || Object->Kind == Root::Null || Object->Kind == Root::Unknown)
    return {};
  if (!Homes.contains(Place)) {
    Home Made = Object->Parent ? makeRows(*Place) : makeHostArray(*Place);
    Homes[Place] = Made;
  }
  return Homes[Place];
}

} // namespace accc::norm
