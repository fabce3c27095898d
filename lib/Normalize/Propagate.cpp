//===- Propagate.cpp - Substituting temporaries into their uses -----------===//
//
//   idx = i * n + j; a[idx] = 0;   becomes   a[i * n + j] = 0;
//
// A value moves only while its variables and its memory are unchanged. What is
// worth moving depends on how the variable is used.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Markers.h"
#include "Normalize/PointsTo.h"
#include "Normalize/Steps.h"

namespace accc::norm {

/// The largest values that are copied to several uses, in nodes.
constexpr unsigned MaxAddressNodes = 200;
constexpr unsigned MaxSubscriptNodes = 64;
constexpr unsigned MaxConditionNodes = 20;

namespace {

/// What a variable's value ends up in; a later role outranks an earlier one.
enum class Role { Data, Condition, Subscript };

struct Usage {
  Role Feeds = Role::Data;
  unsigned Reads = 0;
  unsigned Readers = 0;
  const Stmt *LastReader = nullptr;
  /// It is the condition of a choice among addresses; see formSelects.
  bool PicksAddress = false;
  llvm::SmallVector<ExprRef, 1> Values;
};

class Census {
public:
  explicit Census(const Region &R);
  const Usage &of(const Var *V) { return Usages[V]; }

private:
  void count(const ExprRef &E, const Stmt &S);
  void raise(const ExprRef &E, Role Feeds);

  llvm::DenseMap<const Var *, Usage> Usages;
};

class Propagator {
public:
  explicit Propagator(Context &C) : C(C), Uses(C.R) {}
  bool run(Body &List);

private:
  /// The last change of a variable, and its value if that is known.
  struct Definition {
    unsigned Time = 0;
    ExprRef Value = nullptr;
    unsigned LoopDepth = 0;
    unsigned Line = 0;
  };
  struct Write {
    unsigned Time;
    const Stmt *Writer;
  };

  void noteChange(const Stmt &S);
  void noteAllChanges(const Stmt &S);
  bool anyLaterWrite(
      const Definition &Def,
      llvm::function_ref<bool(const Expr &, const Stmt &)> Test) const;
  bool tryToMove(const Var *V, const Definition &Def);
  bool isWorthMoving(const Var *V, const Definition &Def, const Stmt &Reader);
  bool substituteInto(Stmt &S);
  bool runBranch(Stmt &S);

  Context &C;
  Census Uses;
  llvm::DenseMap<const Var *, Definition> Definitions;
  std::vector<Write> Writes;
  unsigned Now = 0;
  unsigned LoopDepth = 0;
};

} // namespace

Census::Census(const Region &R) {
  forEachStmt(R.Stmts, [&](const Stmt &S) {
    if (const auto *Set = S.as<Assign>())
      Usages[Set->Target].Values.push_back(Set->Value);
  });
  forEachStmt(R.Stmts, [&](const Stmt &S) {
    for (const ExprRef &E : exprsOf(S)) {
      count(E, S);
      if (S.is<If>())
        raise(E, Role::Condition);
      else if (isLoop(S) || isMarker(S))
        raise(E, Role::Subscript);
    }
  });
  for (const Result &Last : R.Results) {
    ++Usages[Last.Source].Reads;
    ++Usages[Last.Source].Readers;
  }
}

void Census::count(const ExprRef &E, const Stmt &S) {
  forEachNode(E, [&](const ExprRef &Node) {
    if (Node->Variable) {
      Usage &Use = Usages[Node->Variable];
      ++Use.Reads;
      Use.Readers += std::exchange(Use.LastReader, &S) != &S;
    } else if (Node->Kind == Op::Load) {
      raise(Node->Ops[0], Role::Subscript);
    } else if (Node->Kind == Op::Select) {
      raise(Node->Ops[0], Role::Condition);
      if (Node->Ty == Type::Ptr && asVar(Node->Ops[0]))
        Usages[asVar(Node->Ops[0])].PicksAddress = true;
    }
  });
}

void Census::raise(const ExprRef &E, Role Feeds) {
  if (isFloat(E->Ty) || E->Kind == Op::Load)
    return;
  for (const ExprRef &Operand : E->Ops)
    raise(Operand, Feeds);
  if (!E->Variable || Usages[E->Variable].Feeds >= Feeds)
    return;
  Usages[E->Variable].Feeds = Feeds;
  auto Values = Usages[E->Variable].Values;
  for (const ExprRef &Value : Values)
    raise(Value, Feeds);
}

void Propagator::noteChange(const Stmt &S) {
  ++Now;
  const auto *Life = S.as<Declare>();
  if (const Var *V = Life ? Life->Variable : varSetBy(S))
    Definitions[V] = {Now};
  // Even an atomic read sees what other iterations write.
  if (placeAccessedBy(S) || (Life && Life->Memory))
    Writes.push_back({Now, &S});
}

void Propagator::noteAllChanges(const Stmt &S) {
  forEachStmt(S, [&](const Stmt &Inner) { noteChange(Inner); });
}

static bool mayClobber(const Context &C, const Expr &Read, const Stmt &Writer) {
  auto StartOf = [](const Expr &Access) {
    return partsOf(Access.Ops[0]).Start;
  };
  const auto *Life = Writer.as<Declare>();
  if (Read.Memory)
    return Life ? Life->Memory == Read.Memory
                : mayShareBytes(Read, *placeAccessedBy(Writer));
  // Until pointers are resolved, only the region's own arrays are told apart.
  auto OwnArrayAt = [](const ExprRef &Start) {
    return Start->Kind == Op::AddressOf ? Start->Memory : nullptr;
  };
  ExprRef First = StartOf(Read);
  if (Life)
    return OwnArrayAt(First) == Life->Memory;
  ExprRef Second = StartOf(*placeAccessedBy(Writer));
  auto IsKnown = [&](const ExprRef &Start) {
    return OwnArrayAt(Start) || C.isInput(asVar(Start));
  };
  return !IsKnown(First) || !IsKnown(Second) ||
         OwnArrayAt(First) == OwnArrayAt(Second);
}

/// Whether a load in the value of \p Def and a later write pass \p Test.
bool Propagator::anyLaterWrite(
    const Definition &Def,
    llvm::function_ref<bool(const Expr &, const Stmt &)> Test) const {
  return anyNode(Def.Value, [&](const Expr &Node) {
    for (const Write &Later : llvm::reverse(Writes)) {
      if (Node.Kind != Op::Load || Later.Time < Def.Time)
        break;
      if (Test(Node, *Later.Writer))
        return true;
    }
    return false;
  });
}

/// A load passes a store to another array only to become part of a subscript
/// or a bound: the region may then never run on arrays that overlap.
bool Propagator::tryToMove(const Var *V, const Definition &Def) {
  if (anyNode(Def.Value,
              [&](const Expr &Node) {
                return Node.Variable &&
                       Definitions.lookup(Node.Variable).Time >= Def.Time;
              }) ||
      anyLaterWrite(Def, [&](const Expr &Read, const Stmt &Writer) {
        return mayClobber(C, Read, Writer);
      }))
    return false;
  if (!anyLaterWrite(Def, [](const Expr &Read, const Stmt &Writer) {
        return !Writer.is<Declare>() &&
               mayAlias(Read, *placeAccessedBy(Writer));
      }))
    return true;
  bool IsNeeded = Uses.of(V).Feeds == Role::Subscript;
  C.R.AssumesApart |= IsNeeded;
  return IsNeeded;
}

/// Whether \p Value reads what \p S writes, as the old value of an update does.
static bool isUpdatedBy(const ExprRef &Value, const Stmt &S) {
  if (const Var *V = varSetBy(S))
    return mentions(Value, V);
  ExprRef Place = placeWrittenBy(S);
  return Place && anyNode(Value, [&](const Expr &Node) {
           return Node.Kind == Op::Load && Node.Memory == Place->Memory;
         });
}

/// Whether the user would miss \p V if its one use in \p Reader took its value.
static bool isWorthItsName(const Var *V, const ExprRef &Value,
                           const Stmt &Reader) {
  bool IsCopied =
      !exprsOf(Reader).empty() && asVar(exprsOf(Reader).back()) == V;
  return isFloat(V->Ty) && V->Name != "tmp" && V->Name != "result" &&
         Value->Kind != Op::Load && !IsCopied && !isUpdatedBy(Value, Reader);
}

/// A choice is one factor of a subscript, however it is made.
static unsigned nodesAroundChoices(const ExprRef &E) {
  unsigned Nodes = 1;
  if (E->Kind != Op::Select)
    for (const ExprRef &Operand : E->Ops)
      Nodes += nodesAroundChoices(Operand);
  return Nodes;
}

bool Propagator::isWorthMoving(const Var *V, const Definition &Def,
                               const Stmt &Reader) {
  const ExprRef &Value = Def.Value;
  if (Value->Ops.empty())
    return true;
  const Usage &Use = Uses.of(V);
  unsigned Nodes = nodeCount(Value);
  if (Use.PicksAddress || Nodes > MaxAddressNodes)
    return false;
  if (V->Ty == Type::Ptr)
    return true;
  bool InSameLoop = Def.LoopDepth == LoopDepth;
  if (InSameLoop && Use.Reads == 1)
    return Def.Line == Reader.Where.Line || !isWorthItsName(V, Value, Reader);
  if (InSameLoop && Use.Readers == 1 && Value->Kind == Op::Load &&
      isUpdatedBy(Value, Reader) && Nodes <= MaxSubscriptNodes)
    return true;
  if (isFloat(V->Ty) || (Value->Kind == Op::Cast && isFloat(Value->Ops[0]->Ty)))
    return false;
  if (Use.Feeds == Role::Subscript)
    return (Value->Kind == Op::Select ? Nodes : nodesAroundChoices(Value)) <=
           MaxSubscriptNodes;
  if (anyNode(Value, [](const Expr &Node) { return isFloat(Node.Ty); }))
    return false;
  if (Use.Feeds == Role::Condition)
    return Nodes <= MaxConditionNodes && (InSameLoop || !readsMemory(Value));
  return Nodes == 2 && Value->Kind == Op::Cast;
}

bool Propagator::substituteInto(Stmt &S) {
  Substitution Values;
  for (ExprRef *E : exprsOf(S))
    forEachNode(*E, [&](const ExprRef &Node) {
      const Var *V = Node->Variable;
      if (!V || Values.contains(V))
        return;
      Definition Def = Definitions.lookup(V);
      if (Def.Value && isWorthMoving(V, Def, S) && tryToMove(V, Def))
        Values[V] = Def.Value;
    });
  if (!Values.empty())
    for (ExprRef *E : exprsOf(S))
      *E = substitute(*E, Values);
  return !Values.empty();
}

bool Propagator::runBranch(Stmt &S) {
  If &Branch = *S.as<If>();
  std::vector<std::pair<const Var *, Definition>> Before;
  if (!Branch.Else.empty())
    for (const Var *V : Changes(Branch.Then).Vars)
      Before.emplace_back(V, Definitions.lookup(V));
  size_t WritesBefore = Writes.size();
  bool Changed = run(Branch.Then);
  for (const auto &[V, Def] : Before)
    Definitions[V] = Def;
  Writes.resize(WritesBefore);
  return run(Branch.Else) || Changed;
}

bool Propagator::run(Body &List) {
  bool Changed = false;
  for (Stmt &S : List) {
    bool IsLoop = isLoop(S);
    if (IsLoop || S.is<Atomic>())
      noteAllChanges(S);
    // Only a For evaluates its own expressions just once.
    LoopDepth += IsLoop && !S.is<For>();
    Changed |= substituteInto(S);
    LoopDepth += S.is<For>();
    if (S.is<If>())
      Changed |= runBranch(S);
    else
      for (Body *Inner : bodiesOf(S))
        Changed |= run(*Inner);
    LoopDepth -= IsLoop;
    noteAllChanges(S);
    if (auto *Set = S.as<Assign>())
      Definitions[Set->Target] = {Now, Set->Value, LoopDepth, S.Where.Line};
  }
  return Changed;
}

bool propagate(Context &C) { return Propagator(C).run(C.R.Stmts); }

} // namespace accc::norm
