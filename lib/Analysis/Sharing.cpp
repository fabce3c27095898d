//===- Sharing.cpp - Elements that iterations plainly share ---------------===//

#include "Analysis/Sharing.h"

#include "Analysis/Reductions.h"
#include "Analysis/Shields.h"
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
    // If one end of an inner loop is fixed, its counter takes the same values
    // in several iterations.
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
    return meetsNeighbour(Write) ||
           ((overlapsNeighbour(Write) || isBinned(Write)) &&
            isOnlyUpdated(Write));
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

  bool isOnlyUpdated(const Access &Write) const {
    std::vector<ExprRef> Reads;
    return onlyUpdates(Loop.Stmts, Write.memory(), &Reads) ||
           anyStmt(Loop.Stmts, [&](const Stmt &S) {
             ExprRef Extreme = runningValueOf(S);
             return Extreme && same(Extreme, Write.Place);
           });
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

  /// How far \p Write moves in an iteration, or 0 if that is no constant.
  int64_t stepOf(const Access &Write) const {
    return Changing.changes(Write.offset())
               ? 0
               : constantSlope(Write.offset(), Loop.Counter).value_or(0);
  }

  /// Whether \p Other gets to the place of \p Write within two iterations.
  bool isBeside(const Access &Other, const Access &Write) const {
    if (Other.memory() != Write.memory() ||
        (Write.Place->Ops.size() > 1 &&
         !same(Other.Place->Ops[1], Write.Place->Ops[1])))
      return false;
    int64_t Step = std::abs(stepOf(Write));
    int64_t Gap =
        std::abs(distance(Other.offset(), Write.offset()).value_or(0));
    return Gap && (Gap == Step || Gap == 2 * Step);
  }

  /// As in `y[i] = y[i - 1] + 1`, where no test could keep the two apart.
  bool meetsNeighbour(const Access &Write) const {
    auto IsSure = [&](const Access &A) {
      return A.Reach.Certain && A.Reach.Guards.empty() &&
             llvm::none_of(A.Reach.Loops, [&](const LoopRange &Inner) {
               return Varying.contains(Inner.Counter);
             });
    };
    return IsSure(Write) && llvm::any_of(Accesses, [&](const Access &Read) {
             return !Read.Writes && IsSure(Read) && isBeside(Read, Write) &&
                    !isAtomic(Read);
           });
  }

  /// As in `y[i + j]`, or in `y[i]` beside `y[i + 1]`.
  bool overlapsNeighbour(const Access &Write) const {
    int64_t Step = std::abs(stepOf(Write));
    auto Slides = [&](const LoopRange &Inner) {
      return !Varying.contains(Inner.Counter) &&
             std::abs(
                 constantSlope(Write.offset(), Inner.Counter).value_or(0)) ==
                 Step;
    };
    return Step && (llvm::any_of(Write.Reach.Loops, Slides) ||
                    llvm::any_of(Accesses, [&](const Access &Other) {
                      return Other.Writes && isBeside(Other, Write);
                    }));
  }

  /// Whether the subscripts of \p Write send many iterations to few elements.
  bool isBinned(const Access &Write) {
    Polynomial Offset(Write.offset());
    Factors Bins;
    for (const Term &T : Offset.terms())
      llvm::copy_if(T.Product, std::back_inserter(Bins),
                    [&](auto &Factor) { return varies(Factor); });
    for (ExprRef &Bin : Bins)
      Bin = unconverted(Bin);
    auto IsCounter = [&](auto &Bin) { return Varying.contains(asVar(Bin)); };
    // `i / n` and `i % n` tell iterations apart between them.
    auto HasComplement = [&](const ExprRef &Bin) {
      return llvm::any_of(Bins, [&](const ExprRef &Other) {
        return Other->Kind != Bin->Kind && Other->Ops.size() == 2 &&
               Bin->Ops.size() == 2 &&
               same(unconverted(Other->Ops[0]), unconverted(Bin->Ops[0])) &&
               !readsMemory(Bin);
      });
    };
    if (Bins.empty() || llvm::any_of(Bins, IsCounter) ||
        llvm::any_of(Bins, HasComplement))
      return false;
    if (Bins.size() > 1)
      return llvm::all_of(Bins,
                          [&](auto &Bin) {
                            return Changing.changes(Bin) || readsMemory(Bin);
                          }) &&
             (counts(Write) ||
              llvm::all_of(Bins, [&](auto &Bin) { return narrows(Bin); }));
    const ExprRef &Bytes = Write.memory()->Bytes;
    return narrows(Bins[0]) || counts(Write) ||
           (Bytes && asInt(Bytes) && !isRotation(Bins[0]) &&
            *asInt(Bytes) / Write.bytes() <
                distance(Loop.End, Loop.Begin).value_or(FewBins));
  }

  static ExprRef unconverted(ExprRef E) {
    while (E->Kind == Op::Cast && !isFloat(E->Ty))
      E = E->Ops[0];
    return E;
  }

  /// A remainder that leaves room for all iterations, as in `(i + 1) % n`.
  bool isRotation(const ExprRef &Bin) {
    return (Bin->Kind == Op::Rem || Bin->Kind == Op::BitAnd) &&
           !Known.solver().mayHold(
               {lt(cast(Type::I64, Bin->Ops[1]) + (Bin->Kind == Op::BitAnd),
                   tripsBetween(Loop.Begin, Loop.End))});
  }

  /// Whether \p Bin maps many values to one, as a quotient does.
  bool narrows(const ExprRef &Bin) {
    auto Narrows = [&](const ExprRef &E) {
      return llvm::is_contained(
                 {Op::Div, Op::Shr, Op::Rem, Op::BitAnd, Op::Min, Op::Max},
                 E->Kind)
                 ? !isRotation(E)
                 : isFloat(E->Ty) || sizeOf(E->Ty) == 1;
    };
    if (Bin->Kind == Op::Select)
      return narrows(unconverted(Bin->Ops[1])) ||
             narrows(unconverted(Bin->Ops[2]));
    return Narrows(Bin) ||
           (asVar(Bin) && anyStmt(Loop.Stmts, [&](const Stmt &S) {
              return S.is<Assign>() && varSetBy(S) == asVar(Bin) &&
                     Narrows(unconverted(S.as<Assign>()->Value));
            }));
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
