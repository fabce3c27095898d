//===- RareBranches.cpp - Whether a branch with an obstacle is rare -------===//

#include "Schedule/RareBranches.h"

#include "Analysis/Knowledge.h"
#include "IR/Edit.h"
#include "IR/Messages.h"
#include "IR/Parts.h"
#include "IR/Print.h"

#include <map>

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A larger choice of ways to a branch is taken to depend on data.
constexpr unsigned MaxGuardNodes = 200;

bool standsForObstacle(const Stmt &S) {
  return S.is<Trap>() && S.as<Trap>()->Why.is(msg::RareBranch);
}

namespace {

/// What must hold for a statement to run.
struct Guard {
  /// Null if it cannot be told.
  ExprRef Test;
  /// The number of loops around it.
  size_t Depth;

  bool operator==(const Guard &) const = default;
};
using Guards = std::vector<Guard>;

class Sorter {
public:
  explicit Sorter(Region &R) : R(R), Known(R) {}

  std::vector<RareBranch> Found;

  /// Returns the guards of the end of \p List, if that can be reached.
  std::optional<Guards> walk(Body &List, Guards Now) {
    for (Stmt &S : List) {
      if (const auto *Jump = S.as<Leave>()) {
        Arrivals[Jump->Label].push_back(std::move(Now));
        return std::nullopt;
      }
      if (standsForObstacle(S))
        sort(S, Now);
      std::vector<Guards> Ends = walkInside(S, Now);
      if (!leaves(S))
        continue;
      if (Ends.empty())
        return std::nullopt;
      Now = join(Ends);
    }
    return Now;
  }

private:
  /// Returns the guards of each way to the end of \p S.
  std::vector<Guards> walkInside(Stmt &S, Guards Now) {
    std::vector<Guards> Ends;
    auto Enter = [&](Body &Inner, Guards Start) {
      if (std::optional<Guards> End = walk(Inner, std::move(Start)))
        Ends.push_back(std::move(*End));
    };
    if (auto *Branch = S.as<If>()) {
      // What is left beside an error branch is the normal way.
      auto Under = [&](const ExprRef &Test, const Body &Other) {
        Guards More = Now;
        if (Other.size() != 1 || !Other[0].is<Trap>())
          for (const ExprRef &Part : conjunctsOf(Test))
            More.push_back({Part, Loops.size()});
        return More;
      };
      Guards Else = Under(opposite(Branch->Condition), Branch->Then);
      Enter(Branch->Then, Under(Branch->Condition, Branch->Else));
      Enter(Branch->Else, std::move(Else));
    } else if (auto *Labelled = S.as<Block>()) {
      Enter(Labelled->Stmts, std::move(Now));
      llvm::append_range(Ends, std::exchange(Arrivals[Labelled->Label], {}));
    } else if (!bodiesOf(S).empty()) {
      Loops.push_back(&S);
      walk(*bodiesOf(S).front(), Now);
      Loops.pop_back();
      Now.push_back({nullptr, Loops.size()});
      Ends.push_back(std::move(Now));
    }
    return Ends;
  }

  Guards join(llvm::ArrayRef<Guards> Ways) const {
    Guards Common = Ways.front();
    if (Ways.size() == 1)
      return Common;
    for (const Guards &Way : Ways)
      Common.erase(std::ranges::mismatch(Common, Way).in1, Common.end());
    ExprRef Any = boolean(false);
    for (const Guards &Way : Ways) {
      ExprRef All = boolean(true);
      for (const Guard &Own : llvm::drop_begin(Way, Common.size()))
        All = All && Own.Test && Own.Depth <= Loops.size() ? both(All, Own.Test)
                                                           : nullptr;
      Any = Any && All ? either(Any, All) : nullptr;
    }
    if (!Any || nodeCount(Any) > MaxGuardNodes)
      Common.push_back({nullptr, Loops.size()});
    else if (!asInt(Any))
      Common.push_back({Any, Loops.size()});
    return Common;
  }

  /// Whether \p Test is `capacity < i * k`, for a capacity that the bounds of
  /// the loops do not name.
  bool exceedsLimit(const ExprRef &Test) const {
    auto IsBound = [&](const Var *V) {
      return llvm::any_of(Loops, [&](const Stmt *Loop) {
        return llvm::any_of(exprsOf(*Loop),
                            [&](const ExprRef &E) { return mentions(E, V); });
      });
    };
    return (Test->Kind == Op::Lt || Test->Kind == Op::Le) &&
           Known.isFixed(Test->Ops[0]) &&
           anyNode(Test->Ops[0], [&](const Expr &Node) {
             return Node.Variable && !IsBound(Node.Variable);
           });
  }

  /// Whether \p Test is plain arithmetic on counters, and no hash of them.
  bool testsCounters(const ExprRef &Test) const {
    auto IsCounter = [&](const Var *V) {
      return llvm::any_of(
          Loops, [&](const Stmt *Loop) { return counterOf(*Loop) == V; });
    };
    return !exceedsLimit(Test) && !anyNode(Test, [&](const Expr &Node) {
      if (Node.Variable)
        return !IsCounter(Node.Variable) && !Known.isFixed(use(Node.Variable));
      if (Node.Kind == Op::Mul)
        return (!Known.isFixed(Node.Ops[0]) && !Known.isFixed(Node.Ops[1])) ||
               Node.Ty == Type::U32 || isFloat(Node.Ty);
      return isFloat(Node.Ty) ||
             llvm::is_contained({Op::Load, Op::BitXor, Op::Shr}, Node.Kind);
    });
  }

  bool mayHold(llvm::ArrayRef<ExprRef> Tests) {
    Path Reach;
    for (const Stmt *Loop : Loops)
      if (Loop->is<For>())
        Reach = Reach.inside(*Loop->as<For>());
    Conditions All = Known.conditionsOf(Reach);
    llvm::append_range(All, Tests);
    return Known.solver().mayHold(All);
  }

  /// Whether the loops do nothing but look for the place to jump from.
  bool isSearch(const Message &What) const {
    if (!What.is(msg::JumpOutOfRegion) || Loops.empty())
      return false;
    const Stmt &Outer = *Loops.front();
    VarSet Written = varsWritten(Outer);
    return !hasEffects(Outer) &&
           llvm::none_of(R.Results, [&](const Result &Last) {
             return Written.contains(Last.Source);
           });
  }

  void note(const Stmt &S, Message Says, size_t Depth) {
    Found.push_back({{S.Where, std::move(Says)}, {}});
    for (const Stmt *Loop : llvm::ArrayRef(Loops).take_front(Depth))
      Found.back().Loops.push_back(Loop->Where);
  }

  void leaveToLaunch(Stmt &S, const ExprRef &Reached) {
    ExprRef Holds = opposite(Reached);
    if (llvm::none_of(R.Assumptions, [&](const Assumption &Old) {
          return same(Old.Holds, Holds);
        }))
      R.Assumptions.push_back({Holds, toString(Holds), S.Where});
    // In a later run, the branch may read what this one leaves there.
    for (Capture &Named : R.Captures)
      if (!Named.ServesOneRun)
        Named.IsScratch = Named.OwnsScratch = false;
    S = {Declare{}};
  }

  void sort(Stmt &S, const Guards &Given) {
    Message Says = S.as<Trap>()->Why;
    Message What = std::get<Message>(*msg::RareBranch.match(Says));
    auto Refuse = [&] {
      S = obstacle(S.Where, What, msg::BranchIsTaken(), msg::MoveCodeOut());
    };
    if (isSearch(What))
      return Refuse();
    ExprRef Fixed = boolean(true);
    bool IsFixedInLoop = false;
    std::vector<ExprRef> OfCounters;
    for (const auto &[Test, Depth] : llvm::reverse(Given))
      if (Test && Known.isFixed(Test) && isSpeculatable(Test)) {
        Fixed = both(Test, Fixed);
        IsFixedInLoop |= Depth > 0;
      } else if (Test && !Known.isFixed(Test) && testsCounters(Test)) {
        OfCounters.push_back(Test);
      } else {
        return note(S, Says, Depth);
      }
    if (!OfCounters.empty() && !mayHold(OfCounters))
      return note(S, Says, Loops.size());
    if (asInt(Fixed) || (!OfCounters.empty() && !IsFixedInLoop))
      return Refuse();
    note(S, msg::BranchTestedAtLaunch(What), Loops.size());
    leaveToLaunch(S, Fixed);
  }

  Region &R;
  Knowledge Known;
  std::vector<const Stmt *> Loops;
  std::map<unsigned, std::vector<Guards>> Arrivals;
};

} // namespace

/// Removes the empty declarations that stand where traps were, and the branches
/// that are then left with nothing.
static void dropEmptyBranches(Body &List) {
  expandStmts(List, [](Stmt &S, Body &Out) {
    if (const auto *Life = S.as<Declare>();
        Life && !Life->Variable && !Life->Memory)
      return;
    auto *Branch = S.as<If>();
    if (Branch && Branch->Then.empty()) {
      Branch->Condition = opposite(Branch->Condition);
      std::swap(Branch->Then, Branch->Else);
    }
    if (!Branch || !Branch->Then.empty())
      Out.push_back(std::move(S));
  });
}

std::vector<RareBranch> sortRareBranches(Region &R) {
  if (!anyStmt(R.Stmts, standsForObstacle))
    return {};
  Sorter Pass(R);
  Pass.walk(R.Stmts, {});
  dropEmptyBranches(R.Stmts);
  return std::move(Pass.Found);
}

} // namespace accc::schedule
