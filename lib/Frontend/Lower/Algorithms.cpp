//===- Algorithms.cpp - Standard algorithms as plain loops ----------------===//
//
// Most algorithms are plain loops already, and are inlined like any function.
// Those here get another body: the library's is unrolled by hand, or is
// sequential by nature.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Lowering.h"

#include "Frontend/Lower/Lookahead.h"
#include "IR/Calls.h"

#include "llvm/ADT/StringSwitch.h"

namespace accc::frontend::lowering {

using ir::Op;

/// Elements that lie side by side, in either direction.
struct Sequence {
  QualType Iterator, Element;
  bool IsReversed = false;
  /// The pointer inside the first iterator.
  ExprRef Start = nullptr;
  ExprRef Count = nullptr;
  std::string Name = {};

  /// Changes no valid index, but shows analysis its range.
  ExprRef clamped(const ExprRef &Index) const {
    return ir::minOf(ir::maxOf(Index, ir::i64(0)), Count - 1);
  }
  ExprRef pointerAt(const ExprRef &Index, int64_t Size) const {
    return Start + Index * (IsReversed ? -Size : Size);
  }
  Place at(const ExprRef &Index, int64_t Size) const {
    return {Element, pointerAt(Index, Size) - (IsReversed ? Size : 0), Name};
  }
};

static std::optional<Sequence> sequenceOf(QualType Iterator) {
  if (Iterator->isPointerType())
    return Sequence{Iterator, Iterator->getPointeeType()};
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Iterator->getAsCXXRecordDecl());
  bool Reverses = Class && isStandard(Class, {"reverse_iterator"});
  if (!Reverses && !(Class && Class->getName() == "__normal_iterator"))
    return std::nullopt;
  std::optional<Sequence> Inner =
      sequenceOf(Class->getTemplateArgs()[0].getAsType());
  if (Inner) {
    Inner->Iterator = Iterator;
    Inner->IsReversed ^= Reverses;
  }
  return Inner;
}

static ExprRef pointerIn(const Value &Iterator) {
  return Iterator.Real ? Iterator.Real
                       : ir::load(ir::Type::Ptr, nullptr, Iterator.At.Address);
}

/// C++20 spells `it < end` with `<=>`, in which no loop's bound can be seen.
std::optional<Value>
Lowering::compareIterators(const CXXRewrittenBinaryOperator *E) {
  std::optional<Sequence> Left = sequenceOf(E->getLHS()->getType());
  std::optional<Sequence> Right = sequenceOf(E->getRHS()->getType());
  if (!BinaryOperator::isRelationalOp(E->getOpcode()) || !Left || !Right ||
      Left->IsReversed != Right->IsReversed)
    return std::nullopt;
  ExprRef A = pointerIn(emit(E->getLHS()));
  size_t Mark = Out.mark();
  ExprRef B = pointerIn(emit(E->getRHS()));
  A = Out.keep(A, Mark);
  if (Left->IsReversed)
    std::swap(A, B);
  return arithmetic(E->getOpcode(), {A}, Context.VoidPtrTy, {B},
                    Context.VoidPtrTy);
}

/// The range between the first two arguments of the current call.
std::optional<Sequence> Lowering::argumentRange() {
  std::optional<Sequence> Range =
      sequenceOf(Current->Function->getParamDecl(0)->getType());
  if (!Range)
    return std::nullopt;

  ExprRef First = Out.stable(pointerIn(Current->Arguments[0]));
  ExprRef Last = pointerIn(Current->Arguments[1]);
  Range->Start = First;
  if (Range->IsReversed)
    std::swap(First, Last);
  Range->Count = Out.stable(
      (ir::cast(ir::Type::I64, Last) - ir::cast(ir::Type::I64, First)) /
      sizeOf(Range->Element));
  return Range;
}

/// An iterator of a class is made at \p Slot, or else in a new temporary.
Value Lowering::iteratorAt(const Sequence &Range, const ExprRef &Index,
                           ExprRef Slot) {
  ExprRef Pointer =
      Out.stable(Range.pointerAt(Index, bytesOf(Context, Range.Element)));
  if (Range.Iterator->isPointerType())
    return {Pointer};
  Place Object{Range.Iterator, Slot ? std::move(Slot)
                                    : allocate(Range.Iterator, "tmp").Address};
  Out.add(ir::Store{loadAt(ir::Type::Ptr, Object.Address, Object), Pointer});
  return {.At = Object};
}

/// reduce and transform_reduce open with an unrolled copy of their loop.
bool Lowering::skipUnrolledStart() {
  const auto *Body = cast<CompoundStmt>(Current->Function->getBody());
  for (const Stmt *S : Body->body())
    if (!isa<IfStmt>(S))
      statement(S);
  return true;
}

/// A loop in which the current call's first parameter is each iterator in turn.
void Lowering::walk(const Sequence &Range,
                    llvm::function_ref<void(ExprRef)> Emit) {
  withOwnNames(true, [&] {
    Out.repeat(Range.Count, [&](const ExprRef &K) {
      bindParameter(Current->Function->getParamDecl(0), iteratorAt(Range, K));
      Emit(K);
    });
  });
}

/// Finds the first element that passes \p Test by a reduction over all of them,
/// unless the program could tell that the search went on past it.
bool Lowering::searchEverywhere(const Sequence &Range, const Expr *Test) {
  const ir::Var *Index = Out.declare("position", ir::Type::I64);
  Out.assign(Index, Range.Count);
  ir::Body Search = Out.collect([&] {
    walk(Range, [&](const ExprRef &K) {
      ExprRef Passes = condition(Test);
      Out.assign(Index,
                 ir::minOf(ir::use(Index), ir::select(Passes, K, Range.Count)));
    });
  });
  if (!LibraryRefused && !mayLookAhead(*Search.back().as<ir::For>()))
    return false;
  Out.append(std::move(Search));
  Current->Result = iteratorAt(Range, ir::use(Index), Current->ReturnSlot);
  return true;
}

/// The search behind find, find_if and any_of. Its loop holds four copies of
/// `if (pred(first)) return first; ++first;`, and a switch does the rest.
bool Lowering::findFirst() {
  const auto *Body = cast<CompoundStmt>(Current->Function->getBody());
  const auto *Rest = dyn_cast<SwitchStmt>(Body->body_back());
  const auto *Loop = llvm::find_if(Body->body(), llvm::IsaPred<ForStmt>);
  if (!Rest || Loop == Body->body_end())
    return false;
  const auto *Steps = cast<CompoundStmt>(cast<ForStmt>(*Loop)->getBody());
  const auto *Probe = cast<IfStmt>(Steps->body_front());
  std::optional<Sequence> Range = argumentRange();
  if (Range && !InnermostLoop && searchEverywhere(*Range, Probe->getCond()))
    return true;
  if (Range)
    walk(*Range, [&](const ExprRef &) { statement(Probe); });
  else
    Out.repeat(ir::cast(ir::Type::I64, scalar(Rest->getCond())),
               [&](const ExprRef &) {
                 statement(Probe);
                 statement(Steps->body_begin()[1]);
               });
  statement(cast<CompoundStmt>(Rest->getBody())->body_back());
  return true;
}

/// min_element and max_element of numbers, as two reductions: the extreme
/// value, and then the first index that holds it.
bool Lowering::findExtreme() {
  const FunctionDecl *Function = Current->Function;
  std::optional<Sequence> Range =
      Function->getNumParams() == 2 ? argumentRange() : std::nullopt;
  if (!Range || !Range->Element->isRealType() ||
      Range->Element->isEnumeralType() || Range->Element->isBooleanType())
    return false;
  auto Element = [&](const ExprRef &Index) {
    return read(Range->at(Index, bytesOf(Context, Range->Element))).Real;
  };
  Op Better = Function->getName() == "min_element" ? Op::Min : Op::Max;
  const ir::Var *Index = Out.declare("position", ir::Type::I64);
  Out.assign(Index, Range->Count);
  Out.branch(ir::lt(ir::i64(0), Range->Count), Out.collect([&] {
    const ir::Var *Best = Out.declare("extreme", typeOf(Range->Element));
    Out.assign(Best, Element(ir::i64(0)));
    Out.repeat(Range->Count, [&](const ExprRef &K) {
      Out.assign(Best, ir::binary(Better, ir::use(Best), Element(K)));
    });
    Out.repeat(Range->Count, [&](const ExprRef &K) {
      Out.assign(Index, ir::minOf(ir::use(Index),
                                  ir::select(ir::eq(Element(K), ir::use(Best)),
                                             K, Range->Count)));
    });
    // Nothing equals a NaN, which wins only where it comes first.
    Out.assign(Index, ir::select(ir::lt(ir::use(Index), Range->Count),
                                 ir::use(Index), ir::i64(0)));
  }));
  Current->Result = iteratorAt(*Range, ir::use(Index), Current->ReturnSlot);
  return true;
}

/// Whether moving the bytes of a \p Ty moves the object.
static bool isPlain(QualType Ty) {
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return !Ty.isDestructedType() &&
         (!Class || Class->hasTrivialCopyConstructor());
}

/// Whether the library's \p Function calls code that the user wrote.
bool Lowering::callsBack(const FunctionDecl *Function) const {
  llvm::SmallPtrSet<const FunctionDecl *, 16> Seen;
  SmallVector<const Stmt *> Open = {Function->getBody()};
  while (!Open.empty()) {
    const Stmt *S = Open.pop_back_val();
    if (!S)
      continue;
    llvm::append_range(Open, S->children());
    const FunctionDecl *Callee = nullptr;
    if (const auto *Call = dyn_cast<CallExpr>(S))
      Callee = Call->getDirectCallee();
    else if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
      Callee = Construction->getConstructor();
    if (!Callee || !Seen.insert(Callee).second)
      continue;
    if (!Callee->isImplicit() && !Callee->isDefaulted() &&
        !isInLibrary(Callee->getLocation()))
      return true;
    Open.push_back(Callee->getBody());
  }
  return false;
}

/// reverse, whose own loop moves both of its ends.
bool Lowering::swapEnds() {
  std::optional<Sequence> Range = argumentRange();
  if (!Range || !isPlain(Range->Element) || callsBack(Current->Function))
    return false;
  int64_t Size = bytesOf(Context, Range->Element);
  auto Swap = [&](const ExprRef &K) {
    Place Front = Range->at(K, Size),
          Back = Range->at(Range->Count - 1 - K, Size);
    Place Held = allocate(Range->Element, "held");
    copy(Held, Front);
    copy(Front, Back);
    copy(Back, Held);
  };
  Out.repeat(Range->Count / 2, Swap, {.Independent = true});
  return true;
}

/// The instance of the adaptor's operator() that compares two iterators.
static const FunctionDecl *comparisonOf(const FunctionDecl *Algorithm) {
  QualType Iterator = Algorithm->getParamDecl(0)->getType();
  QualType Adaptor = Algorithm->getParamDecl(2)->getType();
  for (const Decl *Member : Adaptor->getAsCXXRecordDecl()->decls())
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      for (const FunctionDecl *Instance : Template->specializations())
        if (Instance->hasBody() && Instance->getNumParams() == 2 &&
            llvm::all_of(Instance->parameters(), [&](const ParmVarDecl *P) {
              return ASTContext::hasSameType(P->getType(), Iterator);
            }))
          return Instance;
  return nullptr;
}

ExprRef Lowering::isLess(const Sequence &Range, const ExprRef &A,
                         const ExprRef &B) {
  Value Sides[] = {iteratorAt(Range, Range.clamped(A)),
                   iteratorAt(Range, Range.clamped(B))};
  return invoke(comparisonOf(Current->Function), Current->Arguments[2].At,
                Sides, nullptr)
      .Real;
}

/// min_element and max_element by any order, as a knockout tournament in which
/// the earlier element wins a tie.
bool Lowering::playTournament() {
  // std::min of a list comes here too. That, like a search in a loop, is short.
  if (InnermostLoop ||
      !isStandard(Current->Caller->Function, {"min_element", "max_element"}))
    return false;
  std::optional<Sequence> Range = argumentRange();
  if (!Range || !comparisonOf(Current->Function))
    return false;
  const ExprRef &Count = Range->Count;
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
    ExprRef Upset = Current->Function->getName() == "__min_element"
                        ? isLess(*Range, Late, Early)
                        : isLess(*Range, Early, Late);
    write(Seat, {ir::select(Upset, Late, Early)});
  };
  ir::Body Round = Out.collect([&] {
    Out.repeat((Count + ir::use(Gap) - 1) / (ir::use(Gap) * 2), Match,
               {.Independent = true});
    Out.assign(Gap, ir::use(Gap) * 2);
  });
  Out.add(ir::While{ir::lt(ir::use(Gap), Count), std::move(Round)});
  Current->Result = iteratorAt(*Range, read(Winners.at(ir::i64(0), Size)).Real,
                               Current->ReturnSlot);
  return true;
}

/// Merges neighbouring sorted runs of \p Width elements, a power of two. Each
/// element finds its own place, by a binary search in the other run.
void Lowering::mergeRuns(const Sequence &From, const Sequence &To,
                         const ExprRef &Width) {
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
      ExprRef Swapped = isLess(From, ir::select(IsLeft, Middle, Own),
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
  const CXXRecordDecl *Adaptor =
      Sort->getParamDecl(2)->getType()->getAsCXXRecordDecl();
  if (Adaptor->getName() == "_Iter_less_iter")
    return "ascending";
  auto ArgumentOf = [](const CXXRecordDecl *Class) {
    return cast<ClassTemplateSpecializationDecl>(Class)
        ->getTemplateArgs()[0]
        .getAsType();
  };
  const CXXRecordDecl *Order = Adaptor->getName() == "_Iter_comp_iter"
                                   ? ArgumentOf(Adaptor)->getAsCXXRecordDecl()
                                   : nullptr;
  // std::less of another type converts the elements first.
  if (!Order || !isStandard(Order, {"less", "greater"}) ||
      !(ArgumentOf(Order)->isVoidType() ||
        ASTContext::hasSameUnqualifiedType(ArgumentOf(Order), Element)))
    return nullptr;
  return Order->getName() == "less" ? "ascending" : "descending";
}

/// sort and stable_sort: a bottom-up merge sort, to a buffer and back.
bool Lowering::mergeSort() {
  std::optional<Sequence> Data = argumentRange();

  if (!Data || !comparisonOf(Current->Function) || !isPlain(Data->Element)) {
    refuse("Sorting these elements",
           "Sort an array or a vector of plain values, such as indices");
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
    if (const char *Order = naturalOrder(Current->Function, Data->Element))
      Out.add(ir::Effect{ir::SortEffect, {}, Order});
    mergeRuns(*Data, Buffer, ir::use(Width));
    mergeRuns(Buffer, *Data, ir::use(Width) * 2);
    Out.assign(Width, ir::use(Width) * 4);
  });
  Out.add(ir::While{ir::lt(ir::use(Width), Data->Count), std::move(Passes)});
  return true;
}

/// Emits a body for the current call, if it is to one of these algorithms.
bool Lowering::replaceAlgorithm() {
  const FunctionDecl *Function = Current->Function;
  if (!Function->getIdentifier() || !Function->isInStdNamespace())
    return false;
  auto Replacement =
      llvm::StringSwitch<bool (Lowering::*)()>(Function->getName())
          .Cases({"reduce", "transform_reduce"}, &Lowering::skipUnrolledStart)
          .Case("reverse", &Lowering::swapEnds)
          .Case("__find_if", &Lowering::findFirst)
          .Cases({"min_element", "max_element"}, &Lowering::findExtreme)
          .Cases({"__min_element", "__max_element"}, &Lowering::playTournament)
          .Cases({"__sort", "__stable_sort"}, &Lowering::mergeSort)
          .Default(nullptr);
  return Replacement && (this->*Replacement)();
}

} // namespace accc::frontend::lowering
