//===- Inductions.cpp - Variables that advance by a fixed step ------------===//
//
//   for i in [0, n) { a[k] = 0; k = k + 2; }
//
// becomes
//
//   for i in [0, n) { a[k + i * 2] = 0; }
//   k = k + max(n, 0) * 2;
//
// A step that grows with the counter, as in a triangular nest, adds up to a
// triangular number.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Inductions.h"

#include "IR/Parts.h"
#include "Normalize/Steps.h"
#include "Symbolic/Polynomial.h"
#include "Symbolic/Simplify.h"

namespace accc::norm {

/// Values in terms of those at the start of the iteration; null where not
/// known.
using State = llvm::MapVector<const Var *, ExprRef>;

static ExprRef valueIn(const State &Now, const Var *V) {
  return Now.contains(V) ? Now.lookup(V) : use(V);
}

static ExprRef evaluate(const ExprRef &E, const State &Now,
                        const Changes &InLoop) {
  constexpr unsigned MaxNodes = 100;
  bool IsKnown = true;
  Substitution Values;
  forEachNode(E, [&](const ExprRef &Node) {
    if (Node->Variable)
      IsKnown &=
          (Values[Node->Variable] = valueIn(Now, Node->Variable)) != nullptr;
    else if (Node->Kind == Op::Load)
      IsKnown = IsKnown && InLoop.preserves(Node);
  });
  ExprRef Value = IsKnown ? substitute(E, Values) : nullptr;
  return Value && nodeCount(Value) <= MaxNodes ? Value : nullptr;
}

static void execute(Stmts List, State &Now, const Changes &InLoop) {
  for (const Stmt &S : List) {
    if (const auto *Set = S.as<Assign>()) {
      ExprRef Value = evaluate(Set->Value, Now, InLoop);
      Now[Set->Target] = Value;
    } else if (const auto *Branch = S.as<If>()) {
      State Other = Now;
      execute(Branch->Then, Now, InLoop);
      execute(Branch->Else, Other, InLoop);
      for (const Var *V : Changes(S).Vars)
        if (!same(valueIn(Now, V), valueIn(Other, V)))
          Now[V] = nullptr;
    } else {
      for (const Var *V : Changes(S).Vars)
        Now[V] = nullptr;
    }
  }
}

/// `Value - V` in the type of \p V, if \p Value is a sum that holds \p V once.
static ExprRef excess(const ExprRef &Value, const Var *V) {
  if (!isInteger(Value->Ty) || sizeOf(Value->Ty) < sizeOf(V->Ty))
    return nullptr;
  if (asVar(Value) == V)
    return constant(V->Ty, 0);
  if (Value->Kind == Op::Cast)
    return excess(Value->Ops[0], V);
  if (Value->Kind != Op::Add && Value->Kind != Op::Sub)
    return nullptr;
  bool IsRight = Value->Kind == Op::Add && !mentions(Value->Ops[0], V);
  ExprRef Inner = excess(Value->Ops[IsRight], V);
  if (!Inner)
    return nullptr;
  ExprRef Other = cast(V->Ty, Value->Ops[!IsRight]);
  if (Value->Kind == Op::Sub && asInt(Inner) == 0)
    return unary(Op::Neg, Other);
  return binary(Value->Kind, Inner, Other);
}

Steps stepsIn(Stmts LoopBody) {
  Changes InLoop(LoopBody);
  State AtEnd;
  execute(LoopBody, AtEnd, InLoop);
  Steps Found;
  for (const auto &[V, Value] : AtEnd)
    if (ExprRef Step = Value ? excess(Value, V) : nullptr;
        Step && InLoop.preserves(Step))
      Found[V] = simplified(Step);
  return Found;
}

/// \p E, a sum that holds \p Narrowed, with \p Value in its place; or null.
static ExprRef widened(const ExprRef &E, const ExprRef &Narrowed,
                       const ExprRef &Value) {
  if (same(E, Narrowed))
    return Value;
  if ((E->Kind != Op::Add && E->Kind != Op::Sub) || E->Ty != Type::I32)
    return nullptr;
  ExprRef Left = widened(E->Ops[0], Narrowed, Value),
          Right = widened(E->Ops[1], Narrowed, Value);
  return Left || Right
             ? binary(E->Kind, Left ? Left : cast(Value->Ty, E->Ops[0]),
                      Right ? Right : cast(Value->Ty, E->Ops[1]))
             : nullptr;
}

void restartEachIteration(Context &C, Body &LoopBody, const Var *V,
                          const ExprRef &Value) {
  ExprRef Narrowed = cast(V->Ty, Value);
  auto Changed = llvm::find_if(
      LoopBody, [&](const Stmt &S) { return varsWritten(S).contains(V); });
  Body Rest(std::make_move_iterator(Changed),
            std::make_move_iterator(LoopBody.end()));
  LoopBody.erase(Changed, LoopBody.end());
  rewrite(LoopBody, [&](const ExprRef &Node) {
    if (Node->Variable == V)
      return Narrowed;
    bool Widens = Node->Kind == Op::Cast && sizeOf(V->Ty) < sizeOf(Value->Ty) &&
                  sizeOf(V->Ty) < sizeOf(Node->Ty);
    ExprRef Wide = Widens ? widened(Node->Ops[0], Narrowed, Value) : nullptr;
    return Wide ? cast(Node->Ty, Wide) : Node;
  });
  const Var *Copy = renewVar(Rest, V, C.R.Names);
  Location Where = Rest.empty() ? Location{} : Rest.front().Where;
  LoopBody.insert(LoopBody.begin(),
                  {{Declare{Copy}, Where}, {Assign{Copy, Narrowed}, Where}});
  std::move(Rest.begin(), Rest.end(), std::back_inserter(LoopBody));
}

bool isTermOf(const ExprRef &E, const Var *V) {
  if (!llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Cast}, E->Kind))
    return asVar(E) == V;
  return isInteger(E->Ty) && sizeOf(E->Ty) >= sizeOf(V->Ty) &&
         llvm::any_of(E->Ops, [&](auto &Part) { return isTermOf(Part, V); });
}

/// Those that subscripts and the bounds of loops are linear in.
static VarSet indexingVars(Stmts List) {
  VarSet Indexing;
  std::function<void(const ExprRef &)> AddTerms = [&](const ExprRef &E) {
    if (E->Variable)
      Indexing.insert(E->Variable);
    else if (llvm::is_contained({Op::Add, Op::Sub, Op::Neg, Op::Mul, Op::Div,
                                 Op::Shl, Op::Cast, Op::Min, Op::Max,
                                 Op::Select},
                                E->Kind))
      llvm::for_each(E->Ops, AddTerms);
  };
  forEachNode(List, [&](const ExprRef &E) {
    if (E->Kind == Op::Load)
      llvm::for_each(E->Ops, AddTerms);
  });
  for (size_t Known = -1;
       std::exchange(Known, Indexing.size()) != Indexing.size();)
    forEachStmt(List, [&](const Stmt &S) {
      if (const auto *Loop = S.as<While>())
        llvm::for_each(Loop->Condition->Ops, AddTerms);
      else if (S.is<For>() || Indexing.contains(varSetBy(S)))
        llvm::for_each(exprsOf(S), AddTerms);
    });
  return Indexing;
}

/// The variables that \p LoopBody advances in another type, and so may wrap.
/// One that is a term of a subscript in every iteration does not.
static VarSet wrappingVars(Stmts LoopBody) {
  State AtEnd;
  execute(LoopBody, AtEnd, Changes(LoopBody));
  VarSet Wrapping;
  for (const auto &[V, Value] : AtEnd)
    if (Value && anyNode(Value, [V = V](const Expr &Node) {
          return Node.Kind == Op::Cast && mentions(Node.Ops[0], V);
        }))
      Wrapping.insert(V);
  if (!Wrapping.empty())
    for (const ExprRef &Access : unguardedLoads(LoopBody))
      Wrapping.remove_if(
          [&](const Var *V) { return isTermOf(Access->Ops[0], V); });
  return Wrapping;
}

/// \p V after so many iterations. If it may wrap, as narrow types do, this is
/// computed in an unsigned type.
static ExprRef advanced(const Var *V, const ExprRef &Trips, const ExprRef &Step,
                        const VarSet &Wrapping) {
  Type Ty = V->Ty;
  if (sizeOf(Ty) < 4 || Wrapping.contains(V))
    Ty = sizeOf(Ty) == 8 ? Type::U64 : Type::U32;
  return cast(V->Ty, cast(Ty, use(V)) + cast(Ty, Trips) * cast(Ty, Step));
}

/// After `prev = i` at the end of each iteration, `prev` starts the next as
/// `i - 1`.
static void closeLaggingVars(Context &C, For &Loop, const Location &Where,
                             Body &After) {
  Changes InLoop(Loop.Stmts);
  State AtEnd;
  execute(Loop.Stmts, AtEnd, InLoop);
  VarSet Read = varsRead(Loop.Stmts);
  forEachStmt(Loop.Stmts, [&](const Stmt &S) {
    if (const auto *Life = S.as<Declare>())
      AtEnd[Life->Variable] = nullptr;
  });
  for (const auto &[V, Value] : AtEnd) {
    if (!Value || !Read.contains(V) || !InLoop.preserves(Value))
      continue;
    InLoop.relyOnPreserving(Value, C.R);
    auto Before = [&](const ExprRef &Iteration) {
      return substitute(Value, {{Loop.Counter, Iteration - 1}});
    };
    ExprRef Counter = use(Loop.Counter);
    restartEachIteration(
        C, Loop.Stmts, V,
        select(eq(Counter, Loop.Begin), use(V), Before(Counter)));
    After.push_back({If{lt(Loop.Begin, Loop.End),
                        {{Assign{V, Before(Loop.End)}, Where}},
                        {}},
                     Where});
  }
}

static void closeTriangularSums(Context &C, Stmt &S, Body &After) {
  For &Loop = *S.as<For>();
  VarSet Wrapping = wrappingVars(Loop.Stmts);
  for (const auto &[V, Step] : stepsIn(Loop.Stmts)) {
    Polynomial Rest = Polynomial::linear(asOffset(Step));
    int64_t Growth = Rest.extract(Loop.Counter);
    if (!Growth || !isSpeculatable(Step) ||
        (V->Ty != Type::I32 && sizeOf(V->Ty) != 8))
      continue;
    bool Wraps = Wrapping.contains(V);
    Type Ty = Wraps || V->Ty == Type::U64 ? Type::U64 : Type::I64;
    ExprRef Begin = cast(Type::I64, Loop.Begin);
    ExprRef First =
        Ty == Type::I64
            ? Rest.toExpr() + Begin * Growth
            : cast(Ty, substitute(Step, {{Loop.Counter, Loop.Begin}}));
    auto At = [&, V = V](const ExprRef &Counter) {
      ExprRef Trips = cast(Type::I64, Counter) - Begin;
      return cast(Ty, use(V)) + cast(Ty, Trips) * First +
             cast(Ty, Trips * (Trips - 1) / 2) * Growth;
    };
    // The sum stands for V where that is widened, unless V wraps.
    ExprRef Now = At(use(Loop.Counter));
    restartEachIteration(C, Loop.Stmts, V, Wraps ? cast(V->Ty, Now) : Now);
    After.push_back(
        {Assign{V, cast(V->Ty, At(maxOf(Loop.End, Loop.Begin)))}, S.Where});
  }
}

/// Whether giving \p V this \p Value twice brings back what it was.
static bool toggles(const ExprRef &Value, const Var *V) {
  auto Is = [&](unsigned I) { return asVar(Value->Ops[I]) == V; };
  auto IsMinusOne = [&](unsigned I) {
    return same(Value->Ops[I], constant(V->Ty, -1));
  };
  switch (Value->Kind) {
  case Op::Neg:
  case Op::Not:
    return Is(0);
  case Op::Mul:
    return (Is(0) && IsMinusOne(1)) || (Is(1) && IsMinusOne(0));
  case Op::Sub:
    return asInt(Value->Ops[0]) && Is(1);
  case Op::BitXor:
    return Is(0) && asInt(Value->Ops[1]);
  default:
    return false;
  }
}

/// `sign = -sign` is a matter of the counter's parity.
static void closeToggles(Context &C, Stmt &S, Body &After) {
  For &Loop = *S.as<For>();
  State AtEnd;
  execute(Loop.Stmts, AtEnd, Changes(Loop.Stmts));
  for (const auto &[V, Value] : AtEnd) {
    if (!Value || !toggles(Value, V))
      continue;
    auto At = [&, V = V, Value = Value](const ExprRef &Counter) {
      ExprRef Odd = binary(Op::BitAnd, binary(Op::BitXor, Counter, Loop.Begin),
                           constant(Counter->Ty, 1));
      return select(ne(Odd, constant(Odd->Ty, 0)), Value, use(V));
    };
    restartEachIteration(C, Loop.Stmts, V, At(use(Loop.Counter)));
    After.push_back({Assign{V, At(maxOf(Loop.End, Loop.Begin))}, S.Where});
  }
}

/// The bounds of an empty loop may be too far apart to subtract. The terms that
/// they share are left out, since those may vary in an outer loop.
static ExprRef tripsOf(const For &Loop) {
  Polynomial Begin = Polynomial::linear(Loop.Begin),
             End = Polynomial::linear(Loop.End);
  std::vector<Term> Shared;
  for (const Term &T : Begin.variableTerms())
    if (End.coefficientOf(T.Product) == T.Coefficient)
      Shared.push_back(T);
  if (Shared.empty())
    return passesBetween(Loop.Begin, Loop.End);
  for (const Term &T : Shared) {
    Begin.remove(T.Product);
    End.remove(T.Product);
  }
  return passesBetween(Begin.toExpr(), End.toExpr());
}

bool closeInductions(Context &C) {
  bool Changed = false;
  // These go first, as they need the inner loops closed and tidied: that is so
  // in the next round.
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    Body After;
    if (S.is<For>() && !leaves(S.as<For>()->Stmts)) {
      closeTriangularSums(C, S, After);
      closeToggles(C, S, After);
    }
    Out.push_back(std::move(S));
    append(Out, After);
    Changed |= !After.empty();
  });
  VarSet Indexing = indexingVars(C.R.Stmts);
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    Body After;
    auto *Loop = S.as<For>();
    if (!Loop || leaves(Loop->Stmts))
      return Out.push_back(std::move(S));
    VarSet Wrapping = wrappingVars(Loop->Stmts);
    for (const auto &[V, Step] : stepsIn(Loop->Stmts)) {
      if (mentions(Step, Loop->Counter))
        continue;
      // From a negative start, the steps may add up to more than the type
      // holds. An index goes no such way, and must stay linear.
      if (!Indexing.contains(V) && isSigned(V->Ty))
        Wrapping.insert(V);
      Changes(S).relyOnPreserving(Step, C.R);
      restartEachIteration(
          C, Loop->Stmts, V,
          advanced(V, use(Loop->Counter) - Loop->Begin, Step, Wrapping));
      ExprRef Trips = Loop->End - Loop->Begin;
      if (!isSpeculatable(Step))
        After.push_back(
            {If{lt(Loop->Begin, Loop->End),
                {{Assign{V, advanced(V, Trips, Step, Wrapping)}, S.Where}},
                {}},
             S.Where});
      else
        After.push_back(
            {Assign{V, advanced(V, tripsOf(*Loop), Step, Wrapping)}, S.Where});
    }
    Body Lagging;
    closeLaggingVars(C, *Loop, S.Where, Lagging);
    Out.push_back(std::move(S));
    // Their last values are in terms of the inductions' first.
    append(Out, Lagging);
    append(Out, After);
    Changed |= !Lagging.empty() || !After.empty();
  });
  return Changed;
}

} // namespace accc::norm
