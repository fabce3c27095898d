//===- Fields.cpp - The members of an array that a region touches ---------===//

#include "CodeGen/Fields.h"

#include "IR/Build.h"
#include "Symbolic/Polynomial.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace accc::ir;

namespace accc::codegen {

Fields fieldsOf(Stmts Code, const Array *Memory) {
  // A short loop, as over the three parts of a vector, stays in one member.
  constexpr int64_t MostTrips = 16, MostBytes = 256;
  llvm::DenseMap<const Var *, int64_t> Trips;
  forEachStmt(Code, [&](const Stmt &S) {
    if (const auto *Loop = S.as<For>(); Loop && asInt(Loop->Begin) == 0)
      if (int64_t End = asInt(Loop->End).value_or(0); End <= MostTrips)
        Trips[Loop->Counter] = End;
  });
  struct Window {
    int64_t Begin, Bytes;
    bool Writes;
  };
  std::vector<Window> Windows;
  Fields Found;
  auto Note = [&](const ExprRef &Place, bool Writes) {
    if (Place->Memory != Memory)
      return;
    sym::Polynomial Offset = sym::Polynomial::linear(Place->Ops[0]);
    Window Own = {Offset.constantTerm(), sizeOf(Place->Ty), Writes};
    for (const sym::Term &T : Offset.variableTerms()) {
      const ExprRef &Atom = T.atom();
      int64_t Count =
          Trips.lookup(asVar(Atom->Kind == Op::Cast ? Atom->Ops[0] : Atom));
      if (Count > 0 && T.Coefficient == sizeOf(Place->Ty))
        Own.Bytes += (Count - 1) * T.Coefficient;
      else
        Found.Stride = std::gcd(Found.Stride, T.Coefficient);
    }
    Windows.push_back(Own);
  };
  forEachRead(Code, [&](const ExprRef &Read) { Note(Read, false); });
  forEachStmt(Code, [&](const Stmt &S) {
    if (ExprRef Place = placeAccessedBy(S))
      Note(Place, true);
  });
  if (Found.Stride == 0 ||
      llvm::any_of(Windows, [](auto &Each) { return Each.Bytes > MostBytes; }))
    return {};
  uint64_t Unit = llvm::PowerOf2Ceil(llvm::divideCeil(Found.Stride, 64));
  for (const Window &Each : Windows)
    for (int64_t Byte = 0; Byte < Each.Bytes; ++Byte)
      (Each.Writes ? Found.Written : Found.Read) |=
          uint64_t{1} << llvm::mod(Each.Begin + Byte, Found.Stride) / Unit;
  return Found;
}

} // namespace accc::codegen
