//===- Scatter.cpp - Stores whose last writer must win --------------------===//
//
//   for i: y[index[i]] = x[i]    =>    for i: owner[index[i]] = max(.., i)
//                                      for i: if owner[index[i]] == i:
//                                        y[index[i]] = x[i]
//
// Two loops before these find how large `owner` must be, and clear it.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "Analysis/Slice.h"
#include "IR/Links.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Transformation.h"

#include "llvm/ADT/SetOperations.h"

#include <ranges>

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A shorter loop is done sooner than five kernels are launched.
constexpr int64_t MinTrips = 256;

/// \p Loop with \p New for its store to \p Place.
static For replacing(For Loop, const ExprRef &Place,
                     llvm::function_ref<Body(Stmt &)> New) {
  replaceStmts(Loop.Stmts, [&](Stmt &S) {
    return placeWrittenBy(S) == Place ? New(S) : Body{std::move(S)};
  });
  return Loop;
}

/// Whether \p Uses are stores of \p Loop with nothing between them but
/// temporaries that their subscripts do not need.
static bool areAdjacent(const Stmt &Loop, llvm::ArrayRef<Access> Uses) {
  auto Makes = [](const Stmt &S, const Access &A) {
    return A.Writes && placeWrittenBy(S) == A.Place;
  };
  auto Matters = [&](const Stmt &S) {
    return !S.is<Declare>() &&
           (!S.is<Assign>() || mentions(Uses[0].offset(), varSetBy(S)));
  };
  return anyStmt(Loop, [&](const Stmt &S) {
    return llvm::any_of(bodiesOf(S), [&](const Body *List) {
      auto Others = *List | std::views::filter(Matters);
      return !std::ranges::search(Others, Uses, Makes).empty();
    });
  });
}

/// The number of the element that \p Uses fill, if they name members of one.
/// Elements coincide or are apart.
static ExprRef elementFilled(llvm::ArrayRef<Access> Uses) {
  Polynomial Start(Uses[0].offset());
  Start.remove({});
  int64_t Stride = Start.stride(), Begin = INT64_MAX, End = INT64_MIN;
  for (const Access &A : Uses) {
    std::optional<int64_t> Member =
        (Polynomial(A.offset()) - Start).asConstant();
    if (!Member)
      return nullptr;
    Begin = std::min(Begin, *Member);
    End = std::max(End, *Member + A.bytes());
  }
  return End - Begin <= Stride ? Start.dividedBy(Stride)->toExpr() : nullptr;
}

/// Applies if all that orders the loop is stores with one subscript, which
/// several iterations may aim at the same element.
std::optional<Candidate> electWriters(Planner &P, const Stmt &S,
                                      const Position &At) {
  const For &Loop = *S.as<For>();
  Verdict V = P.judge(S, At);
  if (!V.onlyMemoryOrders() || V.Dependences.empty() || contains<Atomic>(S) ||
      llvm::any_of(exprsOf(S), readsRows) ||
      distance(Loop.End, Loop.Begin).value_or(MinTrips) < MinTrips)
    return std::nullopt;
  ArraySet Shared;
  ExprRef Element;
  for (const Dependence &Dep : V.Dependences) {
    ExprRef Own = elementFilled(accessesOf(Loop.Stmts, Dep.memory()));
    if (!Own || (Element && !same(Own, Element)) || isScattered(Dep.memory()))
      return std::nullopt;
    Element = Own;
    Shared.insert(Dep.memory());
  }
  std::vector<Access> Uses = accessesOf(Loop.Stmts);
  llvm::erase_if(Uses, [&](auto &A) { return !Shared.contains(A.memory()); });
  ExprRef Place = Uses[0].Place, Offset = Uses[0].offset();
  if (!areAdjacent(S, Uses) || !Uses[0].Reach.Loops.empty() ||
      !mentions(Offset, varsWritten(S)))
    return std::nullopt;

  For Finder = replacing(Loop, Place, [&](Stmt &) {
    return Body{{Effect{Intrinsic::Reads, {Offset}}}};
  });
  // An error branch may be what keeps a subscript in range.
  Finder.Stmts = sliceFor(Finder.Stmts, {}, [](const Stmt &Part) {
    return Part.is<Effect>() || Part.is<Trap>();
  });
  if (llvm::set_intersects(arraysUsed(Finder.Stmts), arraysWritten(S)) ||
      llvm::set_intersects(exposedIn(Finder.Stmts), varsWritten(Finder.Stmts)))
    return std::nullopt;

  Builder Out(P.R.Names);
  Candidate New = {.Owed = {V.Owed.Tests, true}};
  auto Pass = [&](const Body &Step) {
    Body Copy = {{Finder, S.Where}};
    replaceStmts(Copy, [&](Stmt &Part) {
      return Part.is<Effect>() ? Step : Body{std::move(Part)};
    });
    renewCounters(Copy, P.R.Names);
    New.Proved.Parallel.insert(varSetBy(Copy[0]));
    Out.append(Copy);
  };
  ExprRef Me = use(Loop.Counter);
  const Var *Low = Out.variable("lowest", i64(INT64_MAX / 4)),
            *High = Out.variable("highest", i64(INT64_MIN / 4));
  Pass({{Assign{Low, minOf(use(Low), Element)}},
        {Assign{High, maxOf(use(High), Element)}}});
  // That pass has met no error branch.
  Finder.Stmts = sliceFor(Finder.Stmts, {},
                          [](const Stmt &Part) { return Part.is<Effect>(); });
  Array *Owners = P.R.Names.makeArray("owner", Storage::Scratch);
  Owners->Bytes = maxOf(use(High) - use(Low) + 1, i64(1)) * sizeOf(Me->Ty);
  Out.add(Declare{nullptr, Owners});
  ExprRef Owner = element(Owners, Me->Ty, Element - use(Low));
  Pass({{Store{Owner, Loop.Begin}}});
  Pass(atomically(P.R.Names, Op::Max, Owner, Me));
  For Last = Loop;
  for (const Access &Member : Uses)
    Last = replacing(Last, Member.Place, [&](Stmt &Write) {
      return Body{{If{eq(Owner, Me), {Write}, {}}}};
    });
  Out.append(Stmt{Last, S.Where});
  New.Proved.Parallel.insert(Last.Counter);
  New.Stmts = Out.take();
  return New;
}

} // namespace accc::schedule
