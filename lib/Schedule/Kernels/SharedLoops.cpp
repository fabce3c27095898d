//===- SharedLoops.cpp - One member's part of a team loop -----------------===//

#include "Schedule/Kernels/SharedLoops.h"

#include "Schedule/Loops/TeamLevels.h"

using namespace accc::ir;

namespace accc::schedule {

namespace {

/// A member's iterations of several levels, whose counters move as the digits
/// of a number do. So it divides only at its start.
class Odometer {
public:
  Odometer(Builder &Out, llvm::ArrayRef<const For *> Levels) : Out(Out) {
    for (const For *Level : Levels) {
      const std::string &Name = Level->Counter->Name;
      Type Ty = sizeOf(Level->Counter->Ty) == 8 ? Type::U64 : Type::U32;
      ExprRef First = Out.let(Name + "_first", Level->Begin),
              Last = Out.let(Name + "_last", Level->End);
      ExprRef Count =
          Out.let(Name + "_count",
                  select(lt(First, Last), cast(Ty, Last) - cast(Ty, First),
                         constant(Ty, 0)));
      Digits.push_back({Level, cast(Ty, First), Count});
      Total = Total * cast(Type::U64, Count);
    }
    Total = Out.let("count", wide(Total));
  }

  /// An I64: the iterations of the innermost level in all.
  ExprRef Total = constant(Type::U64, 1);

  /// Goes to iteration number \p At, to move on by \p Stride.
  void start(ExprRef At, ExprRef Stride) {
    At = cast(Type::U64, At);
    Stride = cast(Type::U64, Stride);
    for (Digit &D : llvm::reverse(Digits)) {
      const std::string &Name = D.Level->Counter->Name;
      Type Ty = D.Count->Ty;
      ExprRef Base = maxOf(cast(Type::U64, D.Count), constant(Type::U64, 1));
      auto Own = [&](const ExprRef &Number) {
        return cast(Ty, &D == Digits.data() ? Number : Number % Base);
      };
      D.Value = Out.variable(Name + "_passed", Own(At));
      D.Stride = Out.let(Name + "_stride", Own(Stride));
      At = At / Base;
      Stride = Stride / Base;
    }
  }

  /// One iteration, with the statements between the levels.
  Body iteration() const {
    return Out.nested([&] {
      for (const Digit &D : Digits) {
        Out.define(D.Level->Counter, D.First + use(D.Value));
        Out.append(Stmts(D.Level->Stmts).drop_back(&D != &Digits.back()));
      }
    });
  }

  void advance() const {
    ExprRef Carry = boolean(false);
    for (const Digit &D : llvm::reverse(Digits)) {
      ExprRef Now = use(D.Value), Step = D.Stride + cast(Now->Ty, Carry);
      if (&D != Digits.data()) {
        Step = Out.let("step", Step);
        Carry = Out.let("carry", le(D.Count - Step, Now));
        Step = select(Carry, Step - D.Count, Step);
      }
      Out.add(Assign{D.Value, Now + Step});
    }
  }

private:
  /// All are unsigned, and as wide as the counter.
  struct Digit {
    const For *Level;
    ExprRef First, Count, Stride = nullptr;
    const Var *Value = nullptr;
  };

  Builder &Out;
  std::vector<Digit> Digits;
};

} // namespace

/// The bounds of stretch number \p Part, of \p Parts in whole turns of a team.
static std::pair<ExprRef, ExprRef>
stretchOf(Builder &Out, const ExprRef &Begin, const ExprRef &End,
          unsigned Members, const ExprRef &Part, const ExprRef &Parts) {
  if (asInt(Parts))
    return {Begin, End};
  const Var *From = Out.variable("from", Begin), *To = Out.variable("to", End);
  Out.when(lt(i64(1), Parts), [&] {
    ExprRef Length =
        Out.let("stretch",
                ceilDiv(maxOf(End - Begin, i64(0)), Parts * Members) * Members);
    Out.add(Assign{From, Begin + Part * Length});
    Out.add(Assign{To, minOf(use(From) + Length, End)});
  });
  return {use(From), use(To)};
}

/// Unrolling puts several loads in flight, but costs short rows a long start.
static unsigned unrollingOf(Stmts Iteration, unsigned Members, bool MayBeLong) {
  int64_t Reads = 0;
  forEachRead(Iteration, [&](const ExprRef &) { ++Reads; });
  return contains<For>(Iteration) || Members < 8 ? 1
         : Reads <= 2 && MayBeLong               ? 16
         : Reads <= 8                            ? 4
                                                 : 1;
}

static void emitLevels(Builder &Out, llvm::ArrayRef<const For *> Levels,
                       const Accumulators &Sums, const ExprRef &Lane,
                       unsigned Members, const ExprRef &Part,
                       const ExprRef &Parts) {
  Odometer Place(Out, Levels);
  auto [From, To] = stretchOf(Out, i64(0), Place.Total, Members, Part, Parts);
  ExprRef First = Out.let("first", From + wide(Lane));
  Place.start(First, i64(Members));
  Body Iteration = Place.iteration();
  For &Strided = Out.loop("at", First, To, [&](const ExprRef &At) {
    Sums.stamp(Iteration, At);
    Out.append(Iteration);
    Place.advance();
  });
  Strided.Step = i64(Members);
  Strided.Hints.Unroll = unrollingOf(Iteration, Members, false);
}

void emitShared(Builder &Out, const Nest &N, const For &Loop,
                const Accumulators &Sums, const ExprRef &Lane, unsigned Members,
                const ExprRef &Part, const ExprRef &Parts) {
  if (auto Levels = levelsOf(N, Loop); Levels.size() > 1)
    return emitLevels(Out, Levels, Sums, Lane, Members, Part, Parts);
  ExprRef Begin = wide(Loop.Begin), End = Out.let("last", wide(Loop.End));
  // No lane can be added to the LONG_MAX that starts an empty range.
  bool MayBeFar = Loop.Counter->Ty == Type::I64 && asInt(Begin) != 0;
  Begin = Out.let("first", MayBeFar ? minOf(Begin, End) : Begin);
  Body Iteration = Loop.Stmts;
  Sums.stamp(Iteration, wide(use(Loop.Counter)) - Begin);
  auto [From, To] = stretchOf(Out, Begin, End, Members, Part, Parts);
  unsigned Unroll = unrollingOf(Iteration, Members, !asInt(Parts));
  auto Iterate = [&](const ExprRef &At) {
    Out.define(Loop.Counter, At);
    Out.append(Iteration);
  };
  ExprRef First = From + wide(Lane);
  if (Unroll > 1 || Members < 8 || Loop.Counter->Ty != Type::I32) {
    For &Strided = Out.loop("at", First, To, Iterate);
    Strided.Step = i64(Members);
    Strided.Hints.Unroll = Unroll;
    return;
  }
  // A long body is short of registers, so it counts in 32 bits.
  ExprRef Start = Out.let("start", cast(Type::U32, First));
  ExprRef Steps =
      Out.let("steps", cast(Type::I32,
                            ceilDiv(maxOf(To - First, i64(0)), i64(Members))));
  Out.loop("step", i32(0), Steps,
           [&](const ExprRef &Step) {
             Iterate(Start + cast(Type::U32, Step) * Members);
           })
      .Hints.Unroll = 1;
}

} // namespace accc::schedule
