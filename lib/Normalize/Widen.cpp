//===- Widen.cpp - Subscripts that cannot wrap ----------------------------===//
//
//   a[i64(u32(i) * n + 1)]   becomes   a[i * i64(n) + 1]
//
// Arithmetic in `unsigned`, and a wide counter cut down to an `int`, hide how a
// subscript depends on the counters. Where the loops' bounds show that nothing
// wraps, or the launch can test it, they are redone in I64.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Requirements.h"
#include "Normalize/Steps.h"

namespace accc::norm {
namespace {

class Widener {
public:
  explicit Widener(Context &C) : C(C) {}
  bool run(Body &List);

private:
  bool varies(const ExprRef &E) const;
  ExprRef congruent(const ExprRef &E) const;
  bool rulesOutWideWrap(const ExprRef &E, const ExprRef &Exact,
                        Requirements &Needs) const;
  ExprRef valueOf(const ExprRef &E);
  ExprRef widenIndex(const ExprRef &E);
  ExprRef widenTests(const ExprRef &Condition);
  void narrowRanges(const ExprRef &Condition);
  bool widen(Stmt &S);

  Context &C;
  std::vector<LoopRange> Ranges;
  Location Where;
};

} // namespace

static bool isRingOperation(const ExprRef &E) {
  return E->Kind == Op::Add || E->Kind == Op::Sub || E->Kind == Op::Mul;
}

/// `x << 3` as `x * 8`.
static ExprRef withoutShift(const ExprRef &E) {
  int64_t Bits = E->Kind == Op::Shl ? asInt(E->Ops[1]).value_or(0) : 0;
  return Bits > 0 && Bits < 31 ? E->Ops[0] * (int64_t{1} << Bits) : E;
}

bool Widener::varies(const ExprRef &E) const {
  return E->Kind != Op::Load &&
         (llvm::any_of(
              Ranges,
              [&](const LoopRange &R) { return R.Counter == asVar(E); }) ||
          llvm::any_of(
              E->Ops, [&](const ExprRef &Operand) { return varies(Operand); }));
}

/// An I64 that agrees with the U32 \p E in its low 32 bits.
ExprRef Widener::congruent(const ExprRef &E) const {
  if (asInt(E))
    return cast(Type::I64, cast(Type::I32, E));
  if (ExprRef Sum = withoutShift(E); varies(E) && isRingOperation(Sum))
    return binary(Sum->Kind, congruent(Sum->Ops[0]), congruent(Sum->Ops[1]));
  if (varies(E) && E->Kind == Op::Cast && isInteger(E->Ops[0]->Ty))
    return E->Ops[0]->Ty == Type::U32 ? congruent(E->Ops[0])
                                      : asOffset(E->Ops[0]);
  return cast(Type::I64, E);
}

/// A U64 within \p E may wrap between the first iteration and the last, and so
/// pass the tests at both. Small strides and a small start exclude that.
bool Widener::rulesOutWideWrap(const ExprRef &E, const ExprRef &Exact,
                               Requirements &Needs) const {
  bool IsWide = false, HasSmallStrides = true;
  forEachNode(E, [&](const ExprRef &Node) {
    if (Node->Ty != Type::U64 || !isRingOperation(Node) || !varies(Node))
      return;
    IsWide = true;
    for (const ExprRef &Stride : Node->Ops)
      if (Node->Kind == Op::Mul && !varies(Stride))
        HasSmallStrides &=
            Needs.fits(asOffset(Stride), asOffset(Stride), Type::I32);
  });
  return !IsWide ||
         (HasSmallStrides && Needs.startsAtMost(Exact, highestOf(E->Ty)));
}

/// The 32-bit \p E as an I64, with as little wrapping left in it as can be.
ExprRef Widener::valueOf(const ExprRef &E) {
  ExprRef Plain = cast(Type::I64, E);
  if (!varies(E))
    return Plain;
  if (E->Ty == Type::I32 && isRingOperation(E)) {
    ExprRef A = valueOf(E->Ops[0]), B = valueOf(E->Ops[1]);
    bool IsSame = same(A, cast(Type::I64, E->Ops[0])) &&
                  same(B, cast(Type::I64, E->Ops[1]));
    return IsSame ? Plain : binary(E->Kind, A, B);
  }
  ExprRef Exact = congruent(E);
  if (same(Exact, Plain))
    return Plain;
  // An unsigned subscript that may wrap below zero is likely guarded in the
  // loop, so a launch test of it would fail on ordinary input.
  Requirements Needs(C, Ranges, Where);
  if (!Needs.atLeast(Exact, lowestOf(E->Ty)) ||
      (E->Ty == Type::U32 && Needs.hasTests()) ||
      !Needs.atMost(Exact, highestOf(E->Ty)) ||
      (Needs.hasTests() && !rulesOutWideWrap(E, Exact, Needs)))
    return Plain;
  Needs.commit();
  return Exact;
}

ExprRef Widener::widenIndex(const ExprRef &E) {
  if (E->Kind == Op::Cast && E->Ty == Type::I64 && isInteger(E->Ops[0]->Ty) &&
      sizeOf(E->Ops[0]->Ty) == 4)
    return valueOf(E->Ops[0]);
  if (isRingOperation(E) || E->Kind == Op::Min || E->Kind == Op::Max)
    return withOps(E, {widenIndex(E->Ops[0]), widenIndex(E->Ops[1])});
  return E;
}

ExprRef Widener::widenTests(const ExprRef &Condition) {
  if (Condition->Ops.size() != 2 || Condition->Kind == Op::Call ||
      Condition->Kind == Op::Load)
    return Condition;
  const ExprRef &A = Condition->Ops[0], &B = Condition->Ops[1];
  if (A->Ty == Type::Bool)
    return withOps(Condition, {widenTests(A), widenTests(B)});
  if (!isInteger(A->Ty) || sizeOf(A->Ty) != 4 || readsMemory(Condition))
    return Condition;
  ExprRef Left = valueOf(A), Right = valueOf(B);
  bool IsSame =
      same(Left, cast(Type::I64, A)) && same(Right, cast(Type::I64, B));
  return IsSame ? Condition : binary(Condition->Kind, Left, Right);
}

/// Within `if (0 < i)`, the counter starts at 1.
void Widener::narrowRanges(const ExprRef &Condition) {
  for (const ExprRef &Test : conjunctsOf(Condition)) {
    if ((Test->Kind != Op::Lt && Test->Kind != Op::Le) ||
        Test->Ops[0]->Ty != Type::I64 || !asInt(Test->Ops[0]))
      continue;
    for (LoopRange &Range : Ranges)
      if (same(Range.counter(), Test->Ops[1]))
        Range.Begin =
            maxOf(Range.first(), Test->Ops[0] + (Test->Kind == Op::Lt ? 1 : 0));
  }
}

bool Widener::widen(Stmt &S) {
  Where = S.Where;
  bool Changed = false;
  for (ExprRef *E : exprsOf(S)) {
    ExprRef Wide = rewrite(*E, [&](const ExprRef &Node) {
      return Node->Kind == Op::Load ? withOffset(Node, widenIndex(Node->Ops[0]))
                                    : Node;
    });
    if (S.is<For>())
      Wide = widenIndex(Wide);
    else if (S.is<If>())
      Wide = widenTests(Wide);
    Changed |= replaceExpr(*E, Wide);
  }
  return Changed;
}

bool Widener::run(Body &List) {
  bool Changed = false;
  for (Stmt &S : List) {
    if (!Ranges.empty())
      Changed |= widen(S);
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S))) {
      std::vector<LoopRange> Outer = Ranges;
      if (const auto *Loop = S.as<For>())
        Ranges.push_back(LoopRange::of(*Loop));
      if (const auto *Branch = S.as<If>())
        narrowRanges(Index == 0 ? Branch->Condition
                                : opposite(Branch->Condition));
      Changed |= run(*Inner);
      Ranges = std::move(Outer);
    }
  }
  return Changed;
}

bool widenSubscripts(Context &C) { return Widener(C).run(C.R.Stmts); }

} // namespace accc::norm
