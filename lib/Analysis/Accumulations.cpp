//===- Accumulations.cpp - Elements that iterations plainly share ---------===//

#include "Analysis/Accumulations.h"

#include "Analysis/Reductions.h"
#include "IR/Build.h"

#include "llvm/ADT/STLExtras.h"

using namespace accc::ir;

namespace accc::analysis {

namespace {

class SharingFinder {
public:
  SharingFinder(Knowledge &Known, const Stmt &S)
      : Known(Known), Loop(*S.as<For>()), Changing(Loop.Stmts),
        Accesses(accessesOf(Loop.Stmts)) {
    // Inner loops with one end in common have values in common.
    Varying.insert(Loop.Counter);
    forEachStmt(Loop.Stmts, [&](const Stmt &Part) {
      if (const auto *Inner = Part.as<For>();
          Inner && varies(Inner->Begin) && varies(Inner->End))
        Varying.insert(Inner->Counter);
    });
  }

  ArraySet find() {
    ArraySet Found, Own = arraysDeclared(Loop.Stmts);
    for (const Access &A : Accesses)
      if (A.Writes && !Own.contains(A.memory()) &&
          !Found.contains(A.memory()) && isShared(A))
        Found.insert(A.memory());
    return Found;
  }

private:
  bool varies(const ExprRef &E) const {
    return mentions(E, Varying) || Changing.changes(E);
  }
  bool stays(const Access &A) const {
    return llvm::none_of(A.Place->Ops, [&](auto &E) { return varies(E); });
  }

  bool isShared(const Access &Write) {
    if (stays(Write))
      return isReadBack(Write) && repeats(Write);
    if (Write.Place->Ops.size() > 1 && varies(Write.Place->Ops[1]))
      return false;
    return (overlapsNeighbour(Write) || isBinned(Write)) &&
           isOnlyUpdated(Write.memory());
  }

  /// A flag that all iterations only set does no harm.
  bool isReadBack(const Access &Write) const {
    return llvm::any_of(Accesses, [&](const Access &Read) {
      return !Read.Writes && Read.memory() == Write.memory() && stays(Read) &&
             distance(Read.offset(), Write.offset()).value_or(0) == 0 &&
             !isAtomic(Read);
    });
  }

  bool isAtomic(const Access &A) const {
    return anyStmt(Loop.Stmts, [&](const Stmt &S) {
      return S.is<Atomic>() && same(S.as<Atomic>()->Place, A.Place);
    });
  }

  bool isOnlyUpdated(const Array *Memory) const {
    std::vector<ExprRef> Reads;
    return onlyUpdates(Loop.Stmts, Memory, &Reads).has_value();
  }

  /// Whether the guards of \p Write let two iterations pass.
  bool repeats(const Access &Write) {
    if (llvm::none_of(Write.Reach.Guards,
                      [&](auto &G) { return mentions(G, Loop.Counter); }))
      return true;
    ExprRef Twin = use(Known.twinOf(Loop.Counter));
    Conditions Both = {lt(use(Loop.Counter), Twin)};
    for (const ExprRef &Guard : Write.Reach.Guards)
      if (!Changing.changes(Guard))
        Both.append({Guard, substitute(Guard, {{Loop.Counter, Twin}})});
    return Known.solver().mayHold(Both);
  }

  /// As in `y[i + j]`, or in `y[i]` beside `y[i + 1]`.
  bool overlapsNeighbour(const Access &Write) const {
    int64_t Step = constantSlope(Write.offset(), Loop.Counter).value_or(0);
    if (!Step || Changing.changes(Write.offset()))
      return false;
    auto Slides = [&](const LoopRange &Inner) {
      return !Varying.contains(Inner.Counter) &&
             std::abs(
                 constantSlope(Write.offset(), Inner.Counter).value_or(0)) ==
                 std::abs(Step);
    };
    auto IsNear = [&](const Access &Other) {
      int64_t Gap = Other.Writes && Other.memory() == Write.memory()
                        ? distance(Other.offset(), Write.offset()).value_or(0)
                        : 0;
      return Gap == Step || Gap == 2 * Step;
    };
    return llvm::any_of(Write.Reach.Loops, Slides) ||
           llvm::any_of(Accesses, IsNear);
  }

  /// Whether the subscript of \p Write sorts many iterations into few elements.
  bool isBinned(const Access &Write) {
    Polynomial Offset(Write.offset());
    ExprRef Bin;
    for (const Term &T : Offset.terms())
      for (const ExprRef &Factor : T.Product)
        if (varies(Factor) && std::exchange(Bin, Factor))
          return false;
    while (Bin && Bin->Kind == Op::Cast && !isFloat(Bin->Ty))
      Bin = Bin->Ops[0];
    if (!Bin || Varying.contains(asVar(Bin)))
      return false;
    if (Bin->Kind == Op::Rem || Bin->Kind == Op::BitAnd)
      return Known.solver().mayHold(
          {lt(cast(Type::I64, Bin->Ops[1]) + (Bin->Kind == Op::BitAnd),
              tripsBetween(Loop.Begin, Loop.End))});
    const ExprRef &Bytes = Write.memory()->Bytes;
    return Bin->Kind == Op::Div || Bin->Kind == Op::Shr || isFloat(Bin->Ty) ||
           sizeOf(Bin->Ty) == 1 || counts(Write) ||
           (Bytes && asInt(Bytes) &&
            *asInt(Bytes) / Write.bytes() <
                distance(Loop.End, Loop.Begin).value_or(FewBins));
  }

  /// As in `count[key[i]]++`.
  bool counts(const Access &Write) const {
    return anyStmt(Loop.Stmts, [&](const Stmt &S) {
      if (!S.is<Store>() || !same(placeWrittenBy(S), Write.Place))
        return false;
      const ExprRef &Sum = S.as<Store>()->Value;
      return Sum->Kind == Op::Add && same(Sum->Ops[0], Write.Place) &&
             asInt(Sum->Ops[1]) == 1;
    });
  }

  /// A loop of unknown length is taken to have more iterations than this.
  static constexpr int64_t FewBins = 1025;

  Knowledge &Known;
  const For &Loop;
  Knowledge::Scope Changing;
  std::vector<Access> Accesses;
  /// The counters whose values differ from one iteration to the next.
  VarSet Varying;
};

} // namespace

ArraySet plainlyShared(Knowledge &Known, const Stmt &Loop) {
  return SharingFinder(Known, Loop).find();
}

} // namespace accc::analysis
