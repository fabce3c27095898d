//===- Unswitch.cpp - One nest for each choice of arrays ------------------===//
//
// Where a nest reads from one array or another by a condition that it does not
// change, and writes to either, it is copied for both outcomes. Each access in
// a copy then names one array. Following the values of the pointers' tags rules
// out most combinations: two swapped pointers never point into the same array.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Steps.h"

#include <map>
#include <set>

namespace accc::norm {

constexpr unsigned MaxCopies = 8;
constexpr unsigned MaxStates = 64;

/// The arrays among which the Select or Load \p E picks; none if it computes.
static ArraySet arraysPicked(const ExprRef &E) {
  ArraySet Arrays;
  if (E->Kind == Op::Load)
    Arrays.insert(E->Memory);
  if (E->Kind == Op::Select)
    for (unsigned Arm : {1U, 2U})
      Arrays.set_union(arraysPicked(E->Ops[Arm]));
  return Arrays;
}

/// A condition that picks among arrays, one of which \p S writes; or null.
static ExprRef findChoice(const Stmt &S) {
  Changes InLoop(S);
  ArraySet Written = arraysWritten(S);
  ExprRef Found;
  forEachNode(S, [&](const ExprRef &Node) {
    if (Found || Node->Kind != Op::Select)
      return;
    ArraySet Arrays = arraysPicked(Node);
    const ExprRef &Test = Node->Ops[0];
    if (Arrays.size() > 1 && isSpeculatable(Test) && InLoop.preserves(Test) &&
        llvm::any_of(Arrays,
                     [&](const Array *A) { return Written.contains(A); }))
      Found = Test;
  });
  return Found;
}

namespace {

/// The tags whose values are known.
using State = std::map<const Var *, int64_t>;
using States = std::set<State>;

class Unswitcher {
public:
  explicit Unswitcher(Context &C);
  bool run();

private:
  States follow(Stmts List, States Now);
  States followLoop(const Stmt &S, States Now);
  States assign(const Var *V, const ExprRef &Value, const States &Now) const;
  Body specialize(Stmt Nest, const States &Possible, unsigned Copies);
  void expand(Body &List);

  Context &C;
  VarSet Tags;
  std::map<unsigned, States> AtLabel;
  std::map<const Stmt *, States> AtLoop;
};

} // namespace

static ExprRef evaluate(const ExprRef &E, const State &Known) {
  return rewrite(E, [&](const ExprRef &Node) {
    auto Found = Known.find(Node->Variable);
    return Found == Known.end() ? Node : constant(Node->Ty, Found->second);
  });
}

/// Finds the tags: the variables that only get constants, or copies of tags.
Unswitcher::Unswitcher(Context &C) : C(C), Tags(varsWritten(C.R.Stmts)) {
  for (bool Shrank = true; std::exchange(Shrank, false);)
    forEachStmt(C.R.Stmts, [&](const Stmt &S) {
      const auto *Set = S.as<Assign>();
      bool Copies = Set && Set->Target->Ty == Type::I32 &&
                    (asInt(Set->Value) || Tags.contains(asVar(Set->Value)));
      if (!Copies && varSetBy(S))
        Shrank |= Tags.remove(varSetBy(S));
    });
}

States Unswitcher::assign(const Var *V, const ExprRef &Value,
                          const States &Now) const {
  States Next;
  for (State Known : Now) {
    if (std::optional<int64_t> Number =
            Value ? asInt(evaluate(Value, Known)) : std::nullopt)
      Known[V] = *Number;
    else
      Known.erase(V);
    Next.insert(std::move(Known));
  }
  return Next;
}

States Unswitcher::followLoop(const Stmt &S, States Now) {
  States &AtHead = AtLoop[&S];
  for (;;) {
    size_t Before = AtHead.size();
    // Past the limit, the state in which nothing is known stands for the rest.
    if (Before > MaxStates)
      Now = {State()};
    AtHead.insert(Now.begin(), Now.end());
    if (AtHead.size() == Before)
      return AtHead;
    Now = follow(*bodiesOf(S).front(), AtHead);
  }
}

States Unswitcher::follow(Stmts List, States Now) {
  for (const Stmt &S : List) {
    if (Now.size() > MaxStates)
      Now = {State()};
    if (const auto *Set = S.as<Assign>(); Set && Tags.contains(Set->Target)) {
      Now = assign(Set->Target, Set->Value, Now);
    } else if (const auto *Life = S.as<Declare>();
               Life && Tags.contains(Life->Variable)) {
      Now = assign(Life->Variable, nullptr, Now);
    } else if (const auto *Branch = S.as<If>()) {
      States Then = follow(Branch->Then, Now);
      Now = follow(Branch->Else, Now);
      Now.merge(Then);
    } else if (const auto *Labelled = S.as<Block>()) {
      Now = follow(Labelled->Stmts, Now);
      Now.insert(AtLabel[Labelled->Label].begin(),
                 AtLabel[Labelled->Label].end());
    } else if (const auto *Jump = S.as<Leave>()) {
      AtLabel[Jump->Label].merge(std::exchange(Now, {}));
    } else if (S.is<For>() || S.is<While>()) {
      Now = followLoop(S, Now);
    }
  }
  return Now;
}

/// Replaces the conditions that have one outcome in all \p Possible states.
static void settle(Body &List, const States &Possible) {
  rewrite(List, [&](const ExprRef &Node) {
    if (Node->Kind != Op::Eq && Node->Kind != Op::Ne)
      return Node;
    ExprRef Outcome = evaluate(Node, *Possible.begin());
    bool IsSettled =
        asInt(Outcome) && llvm::all_of(Possible, [&](const State &Known) {
          return same(evaluate(Node, Known), Outcome);
        });
    return IsSettled ? Outcome : Node;
  });
}

Body Unswitcher::specialize(Stmt Nest, const States &Possible,
                            unsigned Copies) {
  ExprRef Test = 2 * Copies <= MaxCopies ? findChoice(Nest) : nullptr;
  if (!Test)
    return {Nest};
  If Choice{Test, {}, {}};
  for (bool Holds : {true, false}) {
    States Left = Possible;
    std::erase_if(Left, [&](const State &Known) {
      return asInt(evaluate(Test, Known)) == !Holds;
    });
    if (Left.empty()) {
      Choice.Condition = boolean(!Holds);
      continue;
    }
    Body Copy = {Nest};
    renewCounters(Copy, C.R.Names);
    rewrite(Copy, [&](const ExprRef &Node) {
      if (Node->Ty == Type::Bool && same(negate(Node), Test))
        return boolean(!Holds);
      return same(Node, Test) ? boolean(Holds) : Node;
    });
    settle(Copy, Left);
    (Holds ? Choice.Then : Choice.Else) =
        specialize(Copy.front(), Left, 2 * Copies);
  }
  return {{std::move(Choice), Nest.Where}};
}

void Unswitcher::expand(Body &List) {
  for (Stmt &S : List) {
    if (!S.is<For>() || !findChoice(S)) {
      for (Body *Inner : bodiesOf(S))
        expand(*Inner);
      continue;
    }
    States Possible = AtLoop[&S];
    for (const Var *V : Changes(S).Vars)
      Possible = assign(V, nullptr, Possible);
    if (!Possible.empty())
      S = specialize(S, Possible, 1).front();
  }
}

bool Unswitcher::run() {
  if (!anyStmt(C.R.Stmts,
               [](const Stmt &S) { return S.is<For>() && findChoice(S); }))
    return false;
  follow(C.R.Stmts, {State()});
  expand(C.R.Stmts);
  return true;
}

bool unswitchArrayChoices(Context &C) { return Unswitcher(C).run(); }

} // namespace accc::norm
