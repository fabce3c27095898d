//===- Sorting.cpp - The standard algorithms that take an order -----------===//

#include "Frontend/Lower/Library/Sorting.h"

#include "Frontend/Lower/Library/Models.h"
#include "Frontend/Lower/Library/Operations.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

using ir::Op;

/// `a < b` for two elements, or `comp(a, b)` if the call has a third argument.
static std::optional<Operation> findOrder(Lowering &L, const Sequence &Range) {
  const FunctionDecl *Function = L.frame().Function;
  std::optional<Operation> Order = findOperation(
      L, Function->getNumParams() == 2
             ? Pattern(OO_Less, {Range.Element, Range.Element})
             : Pattern(OO_Call, {Function->getParamDecl(2)->getType(),
                                 Range.Element, Range.Element}));
  return Order && Order->Whole->getType()->isScalarType() ? Order
                                                          : std::nullopt;
}

static ExprRef isLess(Lowering &L, const Operation &Order,
                      const Sequence &Range, const ExprRef &A,
                      const ExprRef &B) {
  SmallVector<Place, 3> Operands;
  if (L.frame().Function->getNumParams() == 3)
    Operands.push_back(L.frame().parameter(2));
  for (const ExprRef &Index : {A, B})
    Operands.push_back(
        L.Out
            .stable({.At = Range.at(Range.clamped(Index),
                                    bytesOf(L.Context, Range.Element))})
            .At);
  return lowerOperation(L, Order, Operands).Real;
}

/// Such comparisons cannot run side by side.
static bool changesData(Lowering &L, const Operation &Order,
                        const Sequence &Range) {
  ir::Body Trial =
      L.Out.collect([&] { isLess(L, Order, Range, ir::i64(0), ir::i64(1)); });
  if (!L.Obstacles.skipsLibraryCall())
    return storesOutside(Trial);
  L.Out.append(std::move(Trial));
  return false;
}

bool playTournament(Lowering &L, const Sequence &Range) {
  std::optional<Operation> Order =
      L.Loops.isInLoop() ? std::nullopt : findOrder(L, Range);
  if (!Order || changesData(L, *Order, Range))
    return false;
  const ExprRef &Count = Range.Count;
  constexpr int64_t Size = sizeof(int64_t);
  Sequence Winners{{},    L.Context.LongLongTy,
                   false, L.Out.allocate("winners", (Count + 1) * Size, Size),
                   Count, "winners"};
  L.Out.repeat(Count + 1, [&](const ExprRef &K) {
    L.Mem.write(Winners.at(K, Size), {K});
  });
  const ir::Var *Gap = L.Out.declare("gap", ir::Type::I64);
  L.Out.assign(Gap, ir::i64(1));
  auto Match = [&](const ExprRef &K) {
    ExprRef First = K * ir::use(Gap) * 2;
    Place Seat = Winners.at(Winners.clamped(First), Size);
    ExprRef Early = L.Out.stable(L.Mem.read(Seat).Real, "early");
    ExprRef Late = L.Out.stable(
        L.Mem.read(Winners.at(Winners.clamped(First + ir::use(Gap)), Size))
            .Real,
        "late");
    ExprRef Upset = L.frame().Function->getName() == "min_element"
                        ? isLess(L, *Order, Range, Late, Early)
                        : isLess(L, *Order, Range, Early, Late);
    L.Mem.write(Seat, {ir::select(Upset, Late, Early)});
  };
  ir::Body Round = L.Out.collect([&] {
    L.Out.repeat((Count + ir::use(Gap) - 1) / (ir::use(Gap) * 2), Match,
                 {.Independent = true});
    L.Out.assign(Gap, ir::use(Gap) * 2);
  });
  L.Out.add(ir::While{ir::lt(ir::use(Gap), Count), std::move(Round)});
  returnIterator(L, Range, L.Mem.read(Winners.at(ir::i64(0), Size)).Real);
  return true;
}

/// Merges neighbouring sorted runs of \p Width elements, a power of two. Each
/// element finds its own place, by a binary search in the other run.
static void mergeRuns(Lowering &L, const Operation &Order, const Sequence &From,
                      const Sequence &To, const ExprRef &Width) {
  const ExprRef &Count = From.Count;
  int64_t Size = bytesOf(L.Context, From.Element);

  auto PlaceOne = [&](const ExprRef &Own) {
    ExprRef OwnRun = L.Out.stable(
        ir::binary(Op::BitAnd, Own, ir::unary(Op::Neg, Width)), "run");
    ExprRef IsLeft = L.Out.stable(
        ir::eq(ir::binary(Op::BitAnd, Own, Width), ir::i64(0)), "left");
    ExprRef OtherRun = L.Out.stable(
        ir::minOf(ir::binary(Op::BitXor, OwnRun, Width), Count), "other");
    const ir::Var *Low = L.Out.declare("low", ir::Type::I64);
    const ir::Var *High = L.Out.declare("high", ir::Type::I64);
    L.Out.assign(Low, OtherRun);
    L.Out.assign(High, ir::minOf(OtherRun + Width, Count));
    ir::Body Halve = L.Out.collect([&] {
      ExprRef Middle = L.Out.stable(
          ir::binary(Op::Shr, ir::use(Low) + ir::use(High), ir::i64(1)),
          "middle");
      // Asking `right < left` keeps equal elements in their order.
      ExprRef Swapped = isLess(L, Order, From, ir::select(IsLeft, Middle, Own),
                               ir::select(IsLeft, Own, Middle));
      L.Out.branch(ir::eq(Swapped, IsLeft),
                   L.Out.collect([&] { L.Out.assign(Low, Middle + 1); }),
                   L.Out.collect([&] { L.Out.assign(High, Middle); }));
    });
    L.Out.add(ir::While{ir::lt(ir::use(Low), ir::use(High)), std::move(Halve)});
    ExprRef Before = ir::use(Low) - OtherRun;
    ExprRef Target = ir::select(IsLeft, Own, Own - Width) + Before;
    L.Mem.copy(To.at(To.clamped(Target), Size), From.at(Own, Size));
  };
  L.Out.repeat(Count, PlaceOne, {.Independent = true});
}

/// The order of \p Sort, if it is a natural one of plain numbers; or null.
static const char *naturalOrder(const FunctionDecl *Sort, QualType Element) {
  if (!Element->isBuiltinType() || Element->isBooleanType() ||
      !Element->isRealType())
    return nullptr;
  if (Sort->getNumParams() == 2)
    return "ascending";
  const auto *Order = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Sort->getParamDecl(2)->getType()->getAsCXXRecordDecl());
  if (!Order || !isStandard(Order, {"less", "greater"}))
    return nullptr;
  // std::less of another type converts the elements first.
  QualType Compared = Order->getTemplateArgs()[0].getAsType();
  if (!Compared->isVoidType() &&
      !ASTContext::hasSameUnqualifiedType(Compared, Element))
    return nullptr;
  return Order->getName() == "less" ? "ascending" : "descending";
}

/// sort and stable_sort: a bottom-up merge sort, to a buffer and back.
bool mergeSort(Lowering &L) {
  std::optional<Sequence> Data = argumentRange(L);
  std::optional<Operation> Order = Data ? findOrder(L, *Data) : std::nullopt;
  if (!Order || !movesAsBytes(L, Data->Element)) {
    L.Obstacles.refuse(msg::UnsupportedSort(), msg::SortPlainValues());
    return true;
  }
  if (changesData(L, *Order, *Data)) {
    L.Obstacles.refuse(msg::SortChangesData(), msg::OnlyCompare());
    return true;
  }
  int64_t Size = bytesOf(L.Context, Data->Element);
  Sequence Buffer = *Data;
  Buffer.Name = "sorted range";
  Buffer.Start = L.Out.allocate(Buffer.Name, Data->Count * Size, Size);
  if (Buffer.IsReversed)
    Buffer.Start = Buffer.Start + Data->Count * Size;
  const ir::Var *Width = L.Out.declare("width", ir::Type::I64);
  L.Out.assign(Width, ir::i64(1));
  ir::Body Passes = L.Out.collect([&] {
    // Schedule may make a radix sort of it.
    if (const char *Direction = naturalOrder(L.frame().Function, Data->Element))
      L.Out.add(ir::Effect{ir::Intrinsic::SortMark, {}, Direction});
    mergeRuns(L, *Order, *Data, Buffer, ir::use(Width));
    mergeRuns(L, *Order, Buffer, *Data, ir::use(Width) * 2);
    L.Out.assign(Width, ir::use(Width) * 4);
  });
  L.Out.add(ir::While{ir::lt(ir::use(Width), Data->Count), std::move(Passes)});
  return true;
}

} // namespace accc::frontend::lowering
