//===- Edges.cpp - A CPU's loops for the interior and the edges -----------===//
//
//   for x in [0, n):                     for x in [1, n - 1):
//     y[x] = a[max(x - 1, 0)]     =>       y[x] = a[x - 1] + a[x + 1]
//          + a[min(x + 1, n - 1)]        for x in the rest: as before
//
//===----------------------------------------------------------------------===//

#include "Schedule/Kernels/Interior.h"
#include "Schedule/Loops/Shape.h"

using namespace accc::ir;

namespace accc::schedule {

std::optional<Nest> withInterior(Symbols &Names, const Nest &N) {
  if (!N.Reductions.empty() || !N.Updates.empty() ||
      contiguousDim(N) + 1 != N.Band.size() ||
      !llvm::all_of(N.Band, [&](const Dim &D) {
        return N.isRectangular(D) && !readsMemory(D.Begin) &&
               !readsMemory(D.End);
      }))
    return std::nullopt;
  Interior Inside = interiorOf(N);
  if (!Inside.HasMargins.back() || contains<For>(Inside.Point))
    return std::nullopt;

  Nest Split = N;
  Builder Out(Names);
  auto Loop = [&](size_t Index, const ExprRef &Begin, const ExprRef &End,
                  llvm::function_ref<void()> Rest) {
    const Dim &D = N.Band[Index];
    For &New = Out.loop(D.Counter->Name, Begin, End, [&](const ExprRef &At) {
      Out.define(D.Counter, At);
      Rest();
    });
    Split.Band[Index].Merged.insert(New.Counter);
  };
  auto Row = [&](const ExprRef &IsInside) {
    size_t Index = N.Band.size() - 1;
    const Dim &D = N.Band[Index];
    auto Clamp = [&](const char *Name, const ExprRef &At, const ExprRef &Low) {
      return Out.let(
          D.Counter->Name + Name,
          cast(D.Counter->Ty, maxOf(wide(Low), minOf(At, wide(D.End)))));
    };
    auto [Begin, End] = Inside.Bounds[Index];
    ExprRef From =
        Clamp("_inner", select(IsInside, Begin, wide(D.End)), D.Begin);
    ExprRef To = Clamp("_outer", End, From);
    Loop(Index, From, To, [&] { Out.append(Inside.Point); });
    Out.loop("side", i32(0), i32(2), [&](const ExprRef &Side) {
      ExprRef IsFirst = eq(Side, i32(0));
      Loop(Index, select(IsFirst, D.Begin, To), select(IsFirst, From, D.End),
           [&] { Out.append(N.Point); });
    });
  };
  std::function<void(size_t, const ExprRef &)> Descend =
      [&](size_t Index, const ExprRef &IsInside) {
        if (Index + 1 == N.Band.size())
          return Row(IsInside);
        const Dim &D = N.Band[Index];
        ExprRef At = wide(use(D.Counter));
        auto [Begin, End] = Inside.Bounds[Index];
        Loop(Index, D.Begin, D.End, [&] {
          Descend(Index + 1, both(IsInside, both(le(Begin, At), lt(At, End))));
        });
      };
  Descend(0, boolean(true));
  Split.Source = Out.take();
  return Split;
}

} // namespace accc::schedule
