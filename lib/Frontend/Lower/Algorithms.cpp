//===- Algorithms.cpp - Standard algorithms as plain loops ----------------===//
//
// Most algorithms are plain loops already, and are inlined like any function.
// Those here and in Sorting.cpp get another body, since a library's is unrolled
// by hand or is sequential by nature. Each is known by its public signature,
// and does what the standard says. Where the arguments do not suit it, it
// returns false and the library's own body is inlined.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Lowering.h"

#include "Frontend/Lower/Lookahead.h"
#include "Frontend/Lower/Phrases.h"
#include "Frontend/Lower/Sequence.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace accc::frontend::lowering {

using ir::Op;

/// Nothing unless \p Iterator is a pointer, or a class that holds just one.
static std::optional<Sequence> sequenceOf(QualType Iterator) {
  if (Iterator->isPointerType())
    return Sequence{Iterator, Iterator->getPointeeType()};
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Iterator->getAsCXXRecordDecl());
  bool Reverses = Class && isStandard(Class, {"reverse_iterator"});
  if (!Reverses && !(Class && Class->getName() == "__normal_iterator"))
    return std::nullopt;
  const ASTContext &Context = Class->getASTContext();
  if (bytesOf(Context, Iterator) != bytesOf(Context, Context.VoidPtrTy))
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

/// Of the current call.
Place Lowering::parameter(unsigned Index) {
  return Current->Variables.at(Current->Function->getParamDecl(Index));
}

/// An expression of the \p Wanted shape in the current algorithm or its
/// helpers.
std::optional<Phrase> Lowering::findPhrase(const Shape &Wanted) const {
  std::optional<Phrase> Found;
  anyReachable(
      Current->Function,
      [&](const FunctionDecl *Callee) {
        return isInLibrary(Callee->getLocation());
      },
      [&](const Expr *E) { return (Found = match(E, Wanted)).has_value(); });
  return Found;
}

/// Lowers \p Words on \p Operands. Yields its truth, if it is a number.
Value Lowering::say(const Phrase &Words, ArrayRef<Place> Operands) {
  llvm::SaveAndRestore Unbound(Current->Operands);
  for (auto [Written, Given] : llvm::zip_equal(Words.Operands, Operands))
    Current->Operands[Written] = Given;
  return scoped([&]() -> Value {
    if (!Words.Whole->getType()->isScalarType())
      return discard(Words.Whole), Value();
    return {condition(Words.Whole)};
  });
}

/// reduce and transform_reduce, in the forms that name all their operations:
///
///   for (; first != last; ++first) init = combine(init, transform(*first));
bool Lowering::reduceInOrder() {
  const FunctionDecl *Function = Current->Function;
  unsigned Count = Function->getNumParams();
  bool Transforms = Function->getName() != "reduce";
  auto TypeOf = [&](unsigned Index) {
    return Function->getParamDecl(Index)->getType().getNonReferenceType();
  };
  if (Transforms ? Count != 5 && Count != 6 : Count != 4)
    return false;
  unsigned Init = Count == 6 ? 3 : 2;
  SmallVector<unsigned, 2> Iterators = {0};
  if (Count == 6)
    Iterators.push_back(2);

  SmallVector<unsigned> Operands = {Init, Init + 1, Init};
  std::vector<Shape> Parts;
  if (Transforms) {
    Operands.push_back(Init + 2);
    Parts.emplace_back(TypeOf(Init + 2));
  }
  std::vector<Phrase> Steps;
  for (unsigned Each : Iterators) {
    Operands.push_back(Each);
    Parts.push_back({OO_Star, {TypeOf(Each)}});
    if (std::optional<Phrase> Step = findPhrase({OO_PlusPlus, {TypeOf(Each)}}))
      Steps.push_back(*Step);
  }
  Shape Term = Transforms ? Shape(OO_Call, Parts) : Parts.front();
  Shape Sum(OO_Call, {TypeOf(Init + 1), {TypeOf(Init), true}, Term});
  std::optional<Phrase> Adds = findPhrase({OO_Equal, {TypeOf(Init), Sum}});
  std::optional<Phrase> GoesOn =
      findPhrase({OO_ExclaimEqual, {TypeOf(0), TypeOf(1)}});
  if (!Adds || !GoesOn || !GoesOn->Whole->getType()->isScalarType() ||
      Steps.size() != Iterators.size() || !movesAsBytes(TypeOf(Init)))
    return false;

  // An overload may take any of these by reference.
  std::vector<Place> Own;
  for (unsigned Index = 0; Index < Count; ++Index) {
    Place Given = parameter(Index);
    Own.push_back(Given);
    if (!Given.Address && !Given.Function)
      write(Own.back() = allocate(Given.Ty, Given.Name), read(Given));
  }
  unsigned Exit = Out.makeLabel();
  ir::While Loop{
      ir::boolean(true), Out.collect([&] {
        ExprRef Ends = ir::negate(say(*GoesOn, {Own[0], Own[1]}).Real);
        Out.branch(Ends, Out.collect([&] { Out.leave(Exit); }));
        say(*Adds, llvm::map_to_vector(
                       Operands, [&](unsigned Index) { return Own[Index]; }));
        for (auto [Step, Each] : llvm::zip(Steps, Iterators))
          say(Step, Own[Each]);
      })};
  Out.block(Exit, Out.collect([&] { Out.add(std::move(Loop)); }));
  if (Current->ReturnSlot)
    copy({TypeOf(Init), Current->ReturnSlot}, Own[Init]);
  else
    Current->Result = read(Own[Init]);
  return true;
}

/// find and its kin, any_of, all_of and none_of. The first match comes from a
/// reduction over all elements, unless the program could tell.
bool Lowering::findFirst() {
  StringRef Name = Current->Function->getName();
  std::optional<Sequence> Range =
      Current->Function->getNumParams() == 3 ? argumentRange() : std::nullopt;
  if (!Range)
    return false;
  QualType Third =
      Current->Function->getParamDecl(2)->getType().getNonReferenceType();
  bool Compares = Name == "find";
  std::optional<Phrase> Test =
      findPhrase(Compares ? Shape(OO_EqualEqual, {Range->Element, Third})
                          : Shape(OO_Call, {Third, Range->Element}));
  if (!Test || !Test->Whole->getType()->isScalarType())
    return false;
  auto Matches = [&](const ExprRef &K) {
    Place Element =
        stable({.At = Range->at(K, bytesOf(Context, Range->Element))}).At;
    ExprRef Passes = (Compares ? say(*Test, {Element, parameter(2)})
                               : say(*Test, {parameter(2), Element}))
                         .Real;
    return Name == "find_if_not" || Name == "all_of" ? ir::negate(Passes)
                                                     : Passes;
  };

  const ir::Var *Index = Out.declare("position", ir::Type::I64);
  Out.assign(Index, Range->Count);
  ir::Body Search;
  if (!InnermostLoop)
    Out.into(Search, [&] {
      Out.repeat(Range->Count, [&](const ExprRef &K) {
        ExprRef Found = ir::select(Matches(K), K, Range->Count);
        Out.assign(Index, ir::minOf(ir::use(Index), Found));
      });
    });
  if (!LibraryRefused &&
      (Search.empty() || !mayLookAhead(*Search.back().as<ir::For>()))) {
    unsigned Exit = Out.makeLabel();
    auto Try = [&](const ExprRef &K) {
      ExprRef Found = Matches(K);
      Out.branch(Found, Out.collect([&] {
        Out.assign(Index, K);
        Out.leave(Exit);
      }));
    };
    Search = Out.collect([&] {
      Out.block(Exit, Out.collect([&] { Out.repeat(Range->Count, Try); }));
    });
  }
  Out.append(std::move(Search));
  ExprRef Any = ir::ne(ir::use(Index), Range->Count);
  Current->Result =
      Name.starts_with("find")
          ? iteratorAt(*Range, ir::use(Index), Current->ReturnSlot)
          : Value{Name == "any_of" ? Any : ir::negate(Any)};
  return true;
}

/// min_element and max_element of numbers, as two reductions: the extreme
/// value, and then the first index that holds it.
bool Lowering::findExtreme() {
  const FunctionDecl *Function = Current->Function;
  std::optional<Sequence> Range = argumentRange();
  if (!Range)
    return false;
  if (Function->getNumParams() != 2 || !Range->Element->isRealType() ||
      Range->Element->isEnumeralType() || Range->Element->isBooleanType())
    return playTournament(*Range);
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

/// Assigning to such an object may change another.
static bool holdsReference(QualType Ty) {
  const CXXRecordDecl *Class =
      Ty->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  auto Holds = [](const auto &Part) { return holdsReference(Part.getType()); };
  return Class ? llvm::any_of(Class->bases(), Holds) ||
                     llvm::any_of(llvm::make_pointee_range(Class->fields()),
                                  Holds)
               : Ty->isReferenceType();
}

/// Whether copying the bytes of an \p Element is all that the current algorithm
/// would do to move it.
bool Lowering::movesAsBytes(QualType Element) const {
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  if (Element.isDestructedType() || holdsReference(Element) ||
      (Class && !Class->hasTrivialCopyConstructor()))
    return false;
  auto IsUsers = [&](const FunctionDecl *Callee) {
    return !Callee->isDefaulted() && !isInLibrary(Callee->getLocation());
  };
  auto Moves = [&](const Expr *E) {
    const FunctionDecl *Callee = calleeOf(E);
    if (!Callee || !IsUsers(Callee))
      return false;
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee);
    return Constructor ? Constructor->isCopyOrMoveConstructor()
                       : Callee->getOverloadedOperator() == OO_Equal ||
                             Callee->getNameAsString() == "swap" ||
                             Callee->getNameAsString() == "iter_swap";
  };
  return !anyReachable(Current->Function, std::not_fn(IsUsers), Moves);
}

/// reverse, whose own loop moves both of its ends.
bool Lowering::swapEnds() {
  std::optional<Sequence> Range = argumentRange();
  if (!Range || !movesAsBytes(Range->Element))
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

/// Emits a body for the current call, if it is to one of these algorithms.
bool Lowering::replaceAlgorithm() {
  const FunctionDecl *Function = Current->Function;
  // The forms that begin with an execution policy do not begin with a range.
  if (!Current->InLibrary || !Function->getIdentifier() ||
      !Function->isInStdNamespace() || Function->getNumParams() < 2 ||
      !ASTContext::hasSameType(Function->getParamDecl(0)->getType(),
                               Function->getParamDecl(1)->getType()))
    return false;
  auto Replacement =
      llvm::StringSwitch<bool (Lowering::*)()>(Function->getName())
          .Cases({"reduce", "transform_reduce"}, &Lowering::reduceInOrder)
          .Case("reverse", &Lowering::swapEnds)
          .Cases(
              {"find", "find_if", "find_if_not", "any_of", "all_of", "none_of"},
              &Lowering::findFirst)
          .Cases({"min_element", "max_element"}, &Lowering::findExtreme)
          .Cases({"sort", "stable_sort"}, &Lowering::mergeSort)
          .Default(nullptr);
  return Replacement && (this->*Replacement)();
}

} // namespace accc::frontend::lowering
