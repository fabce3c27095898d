//===- Sorting.cpp - The standard algorithms that take an order -----------===//

#include "Frontend/Lower/Library/Sorting.h"

#include "Frontend/Lower/Library/Models.h"
#include "Frontend/Lower/Library/Operations.h"
#include "IR/Messages.h"
#include "IR/Sorts.h"

namespace accc::frontend::lowering {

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
        L.Out.stable({.At = Range.at(Index, bytesOf(L.Context, Range.Element))})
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
    ExprRef A = Range.clamped(Early), B = Range.clamped(Late);
    ExprRef Upset = L.frame().Function->getName() == "min_element"
                        ? isLess(L, *Order, Range, B, A)
                        : isLess(L, *Order, Range, A, B);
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

/// Whether \p Sort descends, if it puts plain numbers in a natural order.
static std::optional<bool> naturalOrder(const FunctionDecl *Sort,
                                        QualType Element) {
  if (!Element->isBuiltinType() || Element->isBooleanType() ||
      !Element->isRealType())
    return std::nullopt;
  if (Sort->getNumParams() == 2)
    return false;
  const auto *Order = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Sort->getParamDecl(2)->getType()->getAsCXXRecordDecl());
  if (!Order || !isStandard(Order, {"less", "greater"}))
    return std::nullopt;
  // std::less of another type converts the elements first.
  QualType Compared = Order->getTemplateArgs()[0].getAsType();
  if (!Compared->isVoidType() &&
      !ASTContext::hasSameUnqualifiedType(Compared, Element))
    return std::nullopt;
  return Order->getName() == "greater";
}

/// A sort in any order, to a buffer and back.
static void mergeSort(Lowering &L, const Operation &Order,
                      const Sequence &Data) {
  using Side = ir::SortedElements::Side;
  int64_t Size = bytesOf(L.Context, Data.Element);
  Sequence Buffer = Data;
  Buffer.Name = ir::SortBufferName;
  Buffer.Start = L.Out.allocate(Buffer.Name, Data.Count * Size, Size);
  Buffer.IsReversed = false;
  auto IsLess = [&](Side In, const ExprRef &A, const ExprRef &B,
                    ir::Body &Steps) {
    ExprRef Holds;
    L.Out.into(Steps, [&] {
      Holds = isLess(L, Order, In == Side::Data ? Data : Buffer, A, B);
    });
    return Holds;
  };
  auto Move = [&](Side From, const ExprRef &Index, const ExprRef &Target) {
    return L.Out.collect([&] {
      L.Mem.copy((From == Side::Data ? Buffer : Data).at(Target, Size),
                 (From == Side::Data ? Data : Buffer).at(Index, Size));
    });
  };
  L.Out.append(
      ir::mergeSort({Data.Count, IsLess, Move}, L.Out.Here, L.Region.Names));
}

/// sort and stable_sort.
bool sortRange(Lowering &L) {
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
  std::optional<bool> Descends =
      naturalOrder(L.frame().Function, Data->Element);
  if (!Descends) {
    mergeSort(L, *Order, *Data);
    return true;
  }
  const ir::Var *Index = L.Region.Names.makeVar("k", ir::Type::I64);
  Place Element = Data->at(ir::use(Index), bytesOf(L.Context, Data->Element));
  // A type that no device has is refused, and yields no Load.
  if (ExprRef Key = L.Mem.read(Element).Real; Key->Kind == ir::Op::Load)
    L.Out.add(ir::Sort{Index, Data->Count, Key, *Descends});
  return true;
}

} // namespace accc::frontend::lowering
