//===- SeparateStores.cpp - Distribution on the dependence graph ----------===//
//
//   for i:                              for i: t = ..; c[i] = t
//     t = ..                      =>    for i: t = ..; for k < i: c[k] += t
//     for k < i: c[k] += t
//     c[i] = t
//
// Each store is a node, together with the control and the variables that lead
// to it; so are the variables that outlast the loop. A node waits for another
// if one of its accesses may have to follow one of the other's. Nodes that wait
// for each other stay in one nest, and the nests run in an order that keeps
// every wait. Unlike a plain cut, this reaches into inner loops, may change the
// order of statements, and computes again the variables that several nests
// need.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "Analysis/Slice.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Marks.h"
#include "Schedule/Transformations/Transformation.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Each pair of nodes costs an analysis of the nest.
constexpr size_t MaxNodes = 6;

namespace {

using NodeSet = llvm::SmallBitVector;

class Separator {
public:
  Separator(Planner &P, const Stmt &S, const Position &At)
      : P(P), At(At), Marked{S}, Outputs(outputsOf(S, At.Live)) {
    mark(Marked[0].as<For>()->Stmts);
    Count = Stores.size() + !Outputs.empty();
  }

  std::optional<Candidate> run() {
    // The solver sees only some of very many guards, and might miss a mark.
    if (Stores.size() < 2 || Count > MaxNodes ||
        llvm::any_of(accessesOf(Marked),
                     [](const Access &A) { return !A.Reach.Certain; }))
      return std::nullopt;
    findWaits();
    Candidate New;
    bool Gains = false;
    for (NodeSet Left(Count, true); Left.any();) {
      NodeSet Next = nextNest(Left);
      if (Next.all())
        return std::nullopt;
      Left.reset(Next);
      for (unsigned Earlier : Next.set_bits())
        for (unsigned Later : Left.set_bits())
          addTests(New.Owed.Tests, IfNoWait[Earlier][Later]);
      Gains |= isParallel(Next);
      Body Nest = nestOf(Next);
      if (!New.Stmts.empty())
        renewCounters(Nest, P.R.Names);
      append(New.Stmts, Nest);
    }
    return Gains ? std::optional(std::move(New)) : std::nullopt;
  }

private:
  /// Marks each statement, in the order of the text.
  void mark(Body &List) {
    for (Stmt &Whole : List) {
      if (Whole.is<Declare>())
        continue;
      if (Whole.is<Store>())
        Stores.push_back(Statements.size());
      Whole = Statements.around({Whole});
      Stmt &S = Whole.as<If>()->Then.front();
      size_t First = Stores.size();
      for (Body *Inner : bodiesOf(S))
        mark(*Inner);
      if (const auto *Branch = S.as<If>(); Branch &&
                                           contains<Store>(Branch->Then) &&
                                           contains<Store>(Branch->Else))
        Tied.emplace_back(First, Stores.size());
    }
  }

  /// What leads to \p Nodes, with its marks.
  Body sliceOf(const NodeSet &Nodes) const {
    Body Kept = Marked;
    eraseStmts(Kept, [&](const Stmt &S) {
      auto Store = llvm::find(Stores, Statements.numberOf(S));
      return Store != Stores.end() && !Nodes[Store - Stores.begin()];
    });
    bool HasOutputs = !Outputs.empty() && Nodes[Count - 1];
    return sliceFor(Kept, HasOutputs ? Outputs : VarSet(),
                    [](const Stmt &S) { return S.is<Store>(); });
  }

  Body nestOf(const NodeSet &Nodes) const {
    Body Nest = sliceOf(Nodes);
    replaceStmts(Nest, [&](Stmt &S) {
      return Statements.numberOf(S) ? std::move(S.as<If>()->Then)
                                    : Body{std::move(S)};
    });
    return Nest;
  }

  bool isParallel(const NodeSet &Nodes) const {
    return P.judge(nestOf(Nodes).front(), At).parallel();
  }

  void findWaits() {
    std::vector<llvm::SmallBitVector> Holds(
        Count, llvm::SmallBitVector(Statements.size()));
    for (size_t Node : llvm::seq(Count))
      forEachStmt(sliceOf(NodeSet(Count).set(Node)), [&](const Stmt &S) {
        if (std::optional<unsigned> Number = Statements.numberOf(S))
          Holds[Node].set(*Number);
      });
    Dependences Among(P.Known, Marked, At.Around);
    Awaits.assign(Count, NodeSet(Count));
    IfNoWait.assign(Count, std::vector<Tests>(Count));
    for (size_t Node : llvm::seq(Count))
      for (size_t Other : llvm::seq(Count)) {
        auto Follows = [&](const Access &Later, const Access &Earlier) {
          unsigned To = *Statements.numberOf(Later),
                   From = *Statements.numberOf(Earlier);
          return Holds[Node][To] && Holds[Other][From]
                     ? runsBefore(P.Known, Earlier, Later, From <= To)
                     : nullptr;
        };
        Awaits[Node][Other] =
            Node == Other ||
            !Among.find(Follows, IfNoWait[Node][Other]).empty();
      }
    for (auto [First, End] : Tied)
      for (size_t Node : llvm::seq(First, End))
        Awaits[Node].set(First, End);
    for (size_t Via : llvm::seq(Count))
      for (NodeSet &Awaited : Awaits)
        if (Awaited[Via])
          Awaited |= Awaits[Via];
  }

  /// As many nodes of \p Left as make a parallel nest that may run next; or
  /// else the fewest that may.
  NodeSet nextNest(const NodeSet &Left) const {
    NodeSet Parallel(Count), Fewest = Left;
    for (unsigned Node : Left.set_bits()) {
      NodeSet Needed = Awaits[Node] & Left;
      if (isParallel(Parallel | Needed))
        Parallel |= Needed;
      if (Needed.count() < Fewest.count())
        Fewest = Needed;
    }
    return Parallel.any() ? Parallel : Fewest;
  }

  Planner &P;
  const Position &At;
  Body Marked;
  VarSet Outputs;
  Marks Statements;
  /// The marks of the stores, which are the first nodes.
  std::vector<unsigned> Stores;
  /// The ranges of Stores in the two arms of one branch. They stay together, as
  /// each arm's nest would idle through the other's iterations.
  std::vector<std::pair<size_t, size_t>> Tied;
  size_t Count;
  /// For each node: itself, and all that it waits for, directly or not.
  std::vector<NodeSet> Awaits;
  /// The launch tests on which it rests that one node does not wait for
  /// another.
  std::vector<std::vector<Tests>> IfNoWait;
};

} // namespace

std::optional<Candidate> separateStores(Planner &P, const Stmt &S,
                                        const Position &At) {
  Verdict V = P.judge(S, At);
  if (!V.onlyMemoryOrders() || V.Dependences.empty() || !isPlainNest(S) ||
      llvm::any_of(exprsOf(S), readsMemory) || !arraysDeclared(S).empty())
    return std::nullopt;
  return Separator(P, S, At).run();
}

} // namespace accc::schedule
