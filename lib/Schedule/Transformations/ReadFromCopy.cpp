//===- ReadFromCopy.cpp - Values that are only overwritten later ----------===//
//
//   for i:                              old = b
//     for k > i: b[i] += b[k]     =>    for i: for k > i: b[i] += old[k]
//
//===----------------------------------------------------------------------===//

#include "Analysis/Footprints.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Transformation.h"
#include "Symbolic/Polynomial.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The array that alone orders the nest \p S, if there is one.
static const Array *orderingArray(Planner &P, const Stmt &S,
                                  const Position &At) {
  Verdict V = P.judge(S, At);
  if (!V.onlyMemoryOrders() || V.Dependences.size() != 1 || !isPlainNest(S) ||
      !contains<For>(S.as<For>()->Stmts))
    return nullptr;
  return V.Dependences[0].memory();
}

/// Whether an access that \p IsLater may touch what one that \p IsEarlier has
/// touched before it in \p S.
static bool mayFollow(Planner &P, const Stmt &S, const Position &At,
                      llvm::function_ref<bool(const Access &)> IsEarlier,
                      llvm::function_ref<bool(const Access &)> IsLater,
                      Tests &Needed) {
  return !Dependences(P.Known, S, At.Around)
              .find(
                  [&](const Access &Later, const Access &Earlier) {
                    return IsEarlier(Earlier) && IsLater(Later)
                               ? runsBefore(P.Known, Earlier, Later, true)
                               : nullptr;
                  },
                  Needed)
              .empty();
}

std::optional<Candidate> readFromCopy(Planner &P, const Stmt &S,
                                      const Position &At) {
  const Array *Memory = orderingArray(P, S, At);
  if (!Memory || Memory->Kind != Storage::Host)
    return std::nullopt;
  std::vector<Access> Uses = accessesOf(S, Memory);
  Type Ty = Uses[0].Place->Ty;
  // What an iteration also writes is its own, and stays where it is.
  auto IsOld = [&](const ExprRef &Place) {
    return Place->Memory == Memory && llvm::none_of(Uses, [&](const Access &A) {
             return A.Writes && same(A.Place, Place);
           });
  };
  Tests Own;
  if (llvm::any_of(Uses,
                   [&](const Access &A) {
                     return A.Place->Ty != Ty ||
                            !Polynomial(A.offset()).dividedBy(sizeOf(Ty));
                   }) ||
      mayFollow(
          P, S, At, [](const Access &A) { return A.Writes; },
          [&](const Access &A) { return IsOld(A.Place); }, Own))
    return std::nullopt;
  Footprint Touched = footprintOf(P.Known, S, At.Around, Memory);
  if (!Touched.Exact || !Touched.Unbounded.empty() || Touched.Reads.empty())
    return std::nullopt;

  ExprRef Begin = i64(INT64_MAX / 4), End = i64(INT64_MIN / 4);
  for (const ByteRange &Read : Touched.Reads) {
    Begin = select(Read.Reached, minOf(Begin, Read.Begin), Begin);
    End = select(Read.Reached, maxOf(End, Read.End), End);
  }
  ExprRef First = Begin / sizeOf(Ty),
          Count = maxOf(End - Begin, i64(0)) / sizeOf(Ty);
  Array *Copy = P.R.Names.makeArray(Memory->Name + "_old", Storage::Scratch);
  Copy->Bytes = maxOf(Count, i64(1)) * sizeOf(Ty);
  Copy->ElementBytes = Memory->ElementBytes;
  Builder Out(P.R.Names);
  Out.add(Declare{nullptr, Copy});
  Out.loop("element", i64(0), Count, [&](const ExprRef &Index) {
    Out.add(
        Store{element(Copy, Ty, Index), element(Memory, Ty, First + Index)});
  });
  Body Freed = {S};
  rewrite(Freed, [&](const ExprRef &E) {
    return IsOld(E) ? load(Ty, Copy, E->Ops[0] - First * sizeOf(Ty)) : E;
  });
  if (!P.judge(Freed[0], At).parallel())
    return std::nullopt;
  Out.append(Freed);
  return Candidate{Out.take(), {Own, true}};
}

} // namespace accc::schedule
