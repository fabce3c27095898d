//===- Sorting.cpp - The standard algorithms that take an order -----------===//

#include "Frontend/Lower/Lowering.h"

#include "Frontend/Lower/Phrases.h"
#include "Frontend/Lower/Sequence.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

using ir::Op;

/// `a < b` for two elements, or `comp(a, b)` if the call has a third argument.
std::optional<Phrase> Lowering::findOrder(const Sequence &Range) const {
  const FunctionDecl *Function = Current->Function;
  std::optional<Phrase> Order =
      findPhrase(Function->getNumParams() == 2
                     ? Shape(OO_Less, {Range.Element, Range.Element})
                     : Shape(OO_Call, {Function->getParamDecl(2)->getType(),
                                       Range.Element, Range.Element}));
  return Order && Order->Whole->getType()->isScalarType() ? Order
                                                          : std::nullopt;
}

ExprRef Lowering::isLess(const Phrase &Order, const Sequence &Range,
                         const ExprRef &A, const ExprRef &B) {
  SmallVector<Place, 3> Operands;
  if (Current->Function->getNumParams() == 3)
    Operands.push_back(parameter(2));
  for (const ExprRef &Index : {A, B})
    Operands.push_back(stable({.At = Range.at(Range.clamped(Index),
                                              bytesOf(Context, Range.Element))})
                           .At);
  return say(Order, Operands).Real;
}

/// Such comparisons cannot run side by side.
bool Lowering::changesData(const Phrase &Order, const Sequence &Range) {
  ir::Body Trial =
      Out.collect([&] { isLess(Order, Range, ir::i64(0), ir::i64(1)); });
  if (!LibraryRefused)
    return storesOutside(Trial);
  Out.append(std::move(Trial));
  return false;
}

/// min_element and max_element by any order, as a knockout tournament in which
/// the earlier element wins a tie. A search within a loop is too short for it.
bool Lowering::playTournament(const Sequence &Range) {
  std::optional<Phrase> Order = InnermostLoop ? std::nullopt : findOrder(Range);
  if (!Order || changesData(*Order, Range))
    return false;
  const ExprRef &Count = Range.Count;
  constexpr int64_t Size = sizeof(int64_t);
  Sequence Winners{{},    Context.LongLongTy,
                   false, Out.allocate("winners", (Count + 1) * Size, Size),
                   Count, "winners"};
  Out.repeat(Count + 1,
             [&](const ExprRef &K) { write(Winners.at(K, Size), {K}); });
  const ir::Var *Gap = Out.declare("gap", ir::Type::I64);
  Out.assign(Gap, ir::i64(1));
  auto Match = [&](const ExprRef &K) {
    ExprRef First = K * ir::use(Gap) * 2;
    Place Seat = Winners.at(Winners.clamped(First), Size);
    ExprRef Early = Out.stable(read(Seat).Real, "early");
    ExprRef Late = Out.stable(
        read(Winners.at(Winners.clamped(First + ir::use(Gap)), Size)).Real,
        "late");
    ExprRef Upset = Current->Function->getName() == "min_element"
                        ? isLess(*Order, Range, Late, Early)
                        : isLess(*Order, Range, Early, Late);
    write(Seat, {ir::select(Upset, Late, Early)});
  };
  ir::Body Round = Out.collect([&] {
    Out.repeat((Count + ir::use(Gap) - 1) / (ir::use(Gap) * 2), Match,
               {.Independent = true});
    Out.assign(Gap, ir::use(Gap) * 2);
  });
  Out.add(ir::While{ir::lt(ir::use(Gap), Count), std::move(Round)});
  Current->Result = iteratorAt(Range, read(Winners.at(ir::i64(0), Size)).Real,
                               Current->ReturnSlot);
  return true;
}

/// Merges neighbouring sorted runs of \p Width elements, a power of two. Each
/// element finds its own place, by a binary search in the other run.
void Lowering::mergeRuns(const Phrase &Order, const Sequence &From,
                         const Sequence &To, const ExprRef &Width) {
  const ExprRef &Count = From.Count;
  int64_t Size = bytesOf(Context, From.Element);

  auto PlaceOne = [&](const ExprRef &Own) {
    ExprRef OwnRun = Out.stable(
        ir::binary(Op::BitAnd, Own, ir::unary(Op::Neg, Width)), "run");
    ExprRef IsLeft = Out.stable(
        ir::eq(ir::binary(Op::BitAnd, Own, Width), ir::i64(0)), "left");
    ExprRef OtherRun = Out.stable(
        ir::minOf(ir::binary(Op::BitXor, OwnRun, Width), Count), "other");
    const ir::Var *Low = Out.declare("low", ir::Type::I64);
    const ir::Var *High = Out.declare("high", ir::Type::I64);
    Out.assign(Low, OtherRun);
    Out.assign(High, ir::minOf(OtherRun + Width, Count));
    ir::Body Halve = Out.collect([&] {
      ExprRef Middle = Out.stable(
          ir::binary(Op::Shr, ir::use(Low) + ir::use(High), ir::i64(1)),
          "middle");
      // Asking `right < left` keeps equal elements in their order.
      ExprRef Swapped = isLess(Order, From, ir::select(IsLeft, Middle, Own),
                               ir::select(IsLeft, Own, Middle));
      Out.branch(ir::eq(Swapped, IsLeft),
                 Out.collect([&] { Out.assign(Low, Middle + 1); }),
                 Out.collect([&] { Out.assign(High, Middle); }));
    });
    Out.add(ir::While{ir::lt(ir::use(Low), ir::use(High)), std::move(Halve)});
    ExprRef Before = ir::use(Low) - OtherRun;
    ExprRef Target = ir::select(IsLeft, Own, Own - Width) + Before;
    copy(To.at(To.clamped(Target), Size), From.at(Own, Size));
  };
  Out.repeat(Count, PlaceOne, {.Independent = true});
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
bool Lowering::mergeSort() {
  std::optional<Sequence> Data = argumentRange();
  std::optional<Phrase> Order = Data ? findOrder(*Data) : std::nullopt;
  if (!Order || !movesAsBytes(Data->Element)) {
    refuse(msg::UnsupportedSort(), msg::SortPlainValues());
    return true;
  }
  if (changesData(*Order, *Data)) {
    refuse(msg::SortChangesData(), msg::OnlyCompare());
    return true;
  }
  int64_t Size = bytesOf(Context, Data->Element);
  Sequence Buffer = *Data;
  Buffer.Name = "sorted range";
  Buffer.Start = Out.allocate(Buffer.Name, Data->Count * Size, Size);
  if (Buffer.IsReversed)
    Buffer.Start = Buffer.Start + Data->Count * Size;
  const ir::Var *Width = Out.declare("width", ir::Type::I64);
  Out.assign(Width, ir::i64(1));
  ir::Body Passes = Out.collect([&] {
    // Schedule may make a radix sort of it.
    if (const char *Direction = naturalOrder(Current->Function, Data->Element))
      Out.add(ir::Effect{ir::Intrinsic::SortMark, {}, Direction});
    mergeRuns(*Order, *Data, Buffer, ir::use(Width));
    mergeRuns(*Order, Buffer, *Data, ir::use(Width) * 2);
    Out.assign(Width, ir::use(Width) * 4);
  });
  Out.add(ir::While{ir::lt(ir::use(Width), Data->Count), std::move(Passes)});
  return true;
}

} // namespace accc::frontend::lowering
