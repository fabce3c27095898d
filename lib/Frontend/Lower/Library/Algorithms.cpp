//===- Algorithms.cpp - Standard algorithms as plain loops ----------------===//
//
// Most algorithms are plain loops already, and are inlined like any function.
// Those here and in Sorting.cpp get another body, since a library's is unrolled
// by hand or is sequential by nature. Each is known by its public signature,
// and does what the standard says. Where the arguments do not suit it, it
// returns false and the library's own body is inlined.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Models.h"

#include "Frontend/Lower/Library/Lookahead.h"
#include "Frontend/Lower/Library/Operations.h"
#include "Frontend/Lower/Library/Sorting.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace accc::frontend::lowering {

using ir::Op;

const FunctionDecl *adaptedFunction(Lowering &L, const ValueDecl *Member) {
  const auto *Home =
      dyn_cast<NamespaceDecl>(Member->getDeclContext()->getParent());
  if (!Home || Home->getName() != "__ops" ||
      !Member->getType()->isFunctionPointerType())
    return nullptr;
  for (const Frame *Call = &L.frame(); Call->InLibrary; Call = Call->Caller)
    for (const Value &Arg : Call->Arguments)
      if (Arg.At.Function &&
          L.Context.hasSameFunctionTypeIgnoringExceptionSpec(
              Arg.At.Function->getType(), Member->getType()->getPointeeType()))
        return Arg.At.Function;
  return nullptr;
}

/// reduce and transform_reduce, in the forms that name all their operations:
///
///   for (; first != last; ++first) init = combine(init, transform(*first));
bool reduceInOrder(Lowering &L) {
  const FunctionDecl *Function = L.frame().Function;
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
  std::vector<Pattern> Parts;
  if (Transforms) {
    Operands.push_back(Init + 2);
    Parts.emplace_back(TypeOf(Init + 2));
  }
  std::vector<Operation> Steps;
  for (unsigned Each : Iterators) {
    Operands.push_back(Each);
    Parts.push_back({OO_Star, {TypeOf(Each)}});
    if (std::optional<Operation> Step =
            findOperation(L, {OO_PlusPlus, {TypeOf(Each)}}))
      Steps.push_back(*Step);
  }
  Pattern Term = Transforms ? Pattern(OO_Call, Parts) : Parts.front();
  Pattern Sum(OO_Call, {TypeOf(Init + 1), {TypeOf(Init), true}, Term});
  std::optional<Operation> Adds =
      findOperation(L, {OO_Equal, {TypeOf(Init), Sum}});
  std::optional<Operation> GoesOn =
      findOperation(L, {OO_ExclaimEqual, {TypeOf(0), TypeOf(1)}});
  if (!Adds || !GoesOn || !GoesOn->Whole->getType()->isScalarType() ||
      Steps.size() != Iterators.size() || !movesAsBytes(L, TypeOf(Init)))
    return false;

  // An overload may take any of these by reference.
  std::vector<Place> Own;
  for (unsigned Index = 0; Index < Count; ++Index) {
    Place Given = L.frame().parameter(Index);
    Own.push_back(Given);
    if (!Given.Address && !Given.Function)
      L.Mem.write(Own.back() = L.Mem.allocate(Given.Ty, Given.Name),
                  L.Mem.read(Given));
  }
  unsigned Exit = L.Out.makeLabel();
  ir::While Loop{
      ir::boolean(true), L.Out.collect([&] {
        ExprRef Ends =
            ir::negate(lowerOperation(L, *GoesOn, {Own[0], Own[1]}).Real);
        L.Out.branch(Ends, L.Out.collect([&] { L.Out.leave(Exit); }));
        lowerOperation(L, *Adds,
                       llvm::map_to_vector(Operands, [&](unsigned Index) {
                         return Own[Index];
                       }));
        for (auto [Step, Each] : llvm::zip(Steps, Iterators))
          lowerOperation(L, Step, Own[Each]);
      })};
  L.Out.block(Exit, L.Out.collect([&] { L.Out.add(std::move(Loop)); }));
  if (L.frame().ReturnSlot)
    L.Mem.copy({TypeOf(Init), L.frame().ReturnSlot}, Own[Init]);
  else
    L.frame().Result = L.Mem.read(Own[Init]);
  return true;
}

/// find and its kin, any_of, all_of and none_of. The first match comes from a
/// reduction over all elements, unless the program could tell.
bool findFirst(Lowering &L) {
  StringRef Name = L.frame().Function->getName();
  std::optional<Sequence> Range =
      L.frame().Function->getNumParams() == 3 ? argumentRange(L) : std::nullopt;
  if (!Range)
    return false;
  QualType Third =
      L.frame().Function->getParamDecl(2)->getType().getNonReferenceType();
  bool Compares = Name == "find";
  std::optional<Operation> Test = findOperation(
      L, Compares ? Pattern(OO_EqualEqual, {Range->Element, Third})
                  : Pattern(OO_Call, {Third, Range->Element}));
  if (!Test || !Test->Whole->getType()->isScalarType())
    return false;
  auto Matches = [&](const ExprRef &K) {
    Place Element =
        L.Out.stable({.At = Range->at(K, bytesOf(L.Context, Range->Element))})
            .At;
    ExprRef Passes =
        (Compares ? lowerOperation(L, *Test, {Element, L.frame().parameter(2)})
                  : lowerOperation(L, *Test, {L.frame().parameter(2), Element}))
            .Real;
    return Name == "find_if_not" || Name == "all_of" ? ir::negate(Passes)
                                                     : Passes;
  };

  const ir::Var *Index = L.Out.declare("position", ir::Type::I64);
  L.Out.assign(Index, Range->Count);
  ir::Body Search;
  if (!L.Loops.isInLoop())
    L.Out.into(Search, [&] {
      L.Out.repeat(Range->Count, [&](const ExprRef &K) {
        ExprRef Found = ir::select(Matches(K), K, Range->Count);
        L.Out.assign(Index, ir::minOf(ir::use(Index), Found));
      });
    });
  if (!L.Obstacles.skipsLibraryCall() &&
      (Search.empty() || !mayLookAhead(*Search.back().as<ir::For>()))) {
    unsigned Exit = L.Out.makeLabel();
    auto Try = [&](const ExprRef &K) {
      ExprRef Found = Matches(K);
      L.Out.branch(Found, L.Out.collect([&] {
        L.Out.assign(Index, K);
        L.Out.leave(Exit);
      }));
    };
    Search = L.Out.collect([&] {
      L.Out.block(Exit,
                  L.Out.collect([&] { L.Out.repeat(Range->Count, Try); }));
    });
  }
  L.Out.append(std::move(Search));
  ExprRef Any = ir::ne(ir::use(Index), Range->Count);
  if (Name.starts_with("find"))
    returnIterator(L, *Range, ir::use(Index));
  else
    L.frame().Result = Value{Name == "any_of" ? Any : ir::negate(Any)};
  return true;
}

/// min_element and max_element of numbers, as two reductions: the extreme
/// value, and then the first index that holds it.
bool findExtreme(Lowering &L) {
  const FunctionDecl *Function = L.frame().Function;
  std::optional<Sequence> Range = argumentRange(L);
  if (!Range)
    return false;
  if (Function->getNumParams() != 2 || !Range->Element->isRealType() ||
      Range->Element->isEnumeralType() || Range->Element->isBooleanType())
    return playTournament(L, *Range);
  auto Element = [&](const ExprRef &Index) {
    return L.Mem.read(Range->at(Index, bytesOf(L.Context, Range->Element)))
        .Real;
  };
  Op Better = Function->getName() == "min_element" ? Op::Min : Op::Max;
  const ir::Var *Index = L.Out.declare("position", ir::Type::I64);
  L.Out.assign(Index, Range->Count);
  L.Out.branch(ir::lt(ir::i64(0), Range->Count), L.Out.collect([&] {
    const ir::Var *Best =
        L.Out.declare("extreme", typeOf(L.Context, Range->Element));
    L.Out.assign(Best, Element(ir::i64(0)));
    L.Out.repeat(Range->Count, [&](const ExprRef &K) {
      L.Out.assign(Best, ir::binary(Better, ir::use(Best), Element(K)));
    });
    L.Out.repeat(Range->Count, [&](const ExprRef &K) {
      L.Out.assign(Index,
                   ir::minOf(ir::use(Index),
                             ir::select(ir::eq(Element(K), ir::use(Best)), K,
                                        Range->Count)));
    });
    // Nothing equals a NaN, which wins only where it comes first.
    L.Out.assign(Index, ir::select(ir::lt(ir::use(Index), Range->Count),
                                   ir::use(Index), ir::i64(0)));
  }));
  returnIterator(L, *Range, ir::use(Index));
  return true;
}

/// reverse, whose own loop moves both of its ends.
bool swapEnds(Lowering &L) {
  std::optional<Sequence> Range = argumentRange(L);
  if (!Range || !movesAsBytes(L, Range->Element))
    return false;
  int64_t Size = bytesOf(L.Context, Range->Element);
  auto Swap = [&](const ExprRef &K) {
    Place Front = Range->at(K, Size),
          Back = Range->at(Range->Count - 1 - K, Size);
    Place Held = L.Mem.allocate(Range->Element, "held");
    L.Mem.copy(Held, Front);
    L.Mem.copy(Front, Back);
    L.Mem.copy(Back, Held);
  };
  L.Out.repeat(Range->Count / 2, Swap, {.Independent = true});
  return true;
}

} // namespace accc::frontend::lowering
