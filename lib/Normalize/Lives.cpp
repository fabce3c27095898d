//===- Lives.cpp - One variable for each life of a value ------------------===//
//
// Follows each read back to the assignments that reach it. Assignments that no
// effect depends on go. Those that reach a common read make up a life, which
// gets a variable of its own, declared in the innermost body that holds it.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Steps.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

#include <map>

namespace accc::norm {
namespace {

/// Before the statement Index of the body Scope.
struct Position {
  unsigned Scope = 0;
  unsigned Index = 0;
};

struct Scope {
  Position InParent;
  unsigned Depth;
};

using ValueId = unsigned;
constexpr ValueId Undefined = 0;

/// What an assignment gives a variable, or where such values meet.
struct Value {
  const Var *Variable = nullptr;
  /// The values that this one is made from.
  llvm::SmallVector<ValueId, 2> Sources = {};
  /// Where the variable must be in scope for this value to exist.
  std::optional<Position> At = {};
  bool IsAssigned = false;
  bool Needed = false;
};

struct StmtValues {
  Position At;
  llvm::SmallVector<ValueId, 2> Reads = {};
  ValueId Set = Undefined;
  /// At the head of a loop, for each reduction clause.
  llvm::SmallVector<ValueId, 0> Reduced = {};
};

class Lives {
public:
  explicit Lives(Context &C) : C(C) {}
  bool run();

private:
  using Snapshot = llvm::SmallVector<ValueId, 8>;
  struct Target {
    VarSet Vars;
    std::vector<Snapshot> Arrivals;
  };

  ValueId make(Value V);
  ValueId read(const Var *V, Position At);
  void readAll(const ExprRef &E, StmtValues &Info);
  Snapshot snapshot(const VarSet &Vars) const;
  void merge(const VarSet &Vars, llvm::ArrayRef<Snapshot> Arrivals);
  void trace(Body &List, Position Parent);
  void trace(Stmt &S, StmtValues &Info);
  void traceLoop(Stmt &S, StmtValues &Info);
  void markNeeded();
  Position common(Position A, Position B) const;
  void nameLives();
  void rebuild(Body &List);
  void rename(Stmt &S, const StmtValues &Info);

  Context &C;
  VarSet Counters;
  std::vector<Value> Values = {Value{}};
  std::vector<Scope> Scopes;
  llvm::DenseMap<const Var *, ValueId> Current;
  llvm::DenseMap<unsigned, Target> Targets;
  llvm::DenseMap<const Stmt *, StmtValues> Infos;
  /// Read by statements that have an effect, or by Results.
  std::vector<ValueId> Essential;
  std::vector<std::pair<ValueId, Position>> FinalReads;
  llvm::IntEqClasses Classes;
  llvm::DenseMap<unsigned, const Var *> VarOfClass;
  std::map<std::pair<unsigned, unsigned>, std::vector<const Var *>> Declares;
  unsigned RebuiltScopes = 0;
  bool Changed = false;
};

} // namespace

ValueId Lives::make(Value V) {
  Values.push_back(std::move(V));
  return Values.size() - 1;
}

ValueId Lives::read(const Var *V, Position At) {
  ValueId Id = Current.lookup(V);
  return Id == Undefined ? make({V, {}, At}) : Id;
}

void Lives::readAll(const ExprRef &E, StmtValues &Info) {
  forEachNode(E, [&](const ExprRef &Node) {
    const Var *V = Node->Variable;
    if (V && !C.isInput(V) && !Counters.contains(V) &&
        llvm::none_of(Info.Reads,
                      [&](ValueId Id) { return Values[Id].Variable == V; }))
      Info.Reads.push_back(read(V, Info.At));
  });
}

Lives::Snapshot Lives::snapshot(const VarSet &Vars) const {
  Snapshot Ids;
  for (const Var *V : Vars)
    Ids.push_back(Current.lookup(V));
  return Ids;
}

void Lives::merge(const VarSet &Vars, llvm::ArrayRef<Snapshot> Arrivals) {
  for (auto [Index, V] : llvm::enumerate(Vars)) {
    Value Meeting{V};
    for (const Snapshot &Arrival : Arrivals)
      if (Arrival[Index] != Undefined)
        Meeting.Sources.push_back(Arrival[Index]);
    Current[V] = Meeting.Sources.empty() ? Undefined : make(std::move(Meeting));
  }
}

void Lives::traceLoop(Stmt &S, StmtValues &Info) {
  Body &Inner = *bodiesOf(S).front();
  VarSet Vars = Changes(Inner).Vars;
  for (const Var *V : Vars)
    Current[V] = make({V, {Current.lookup(V)}, Info.At});
  Snapshot AtHead = snapshot(Vars);
  for (const ReductionClause &Clause : hintsOf(S)->Reductions)
    Info.Reduced.push_back(Current.lookup(Clause.Variable));
  for (ExprRef *E : exprsOf(S))
    readAll(*E, Info);
  trace(Inner, Info.At);
  for (auto [V, Head] : llvm::zip(Vars, AtHead))
    Values[Head].Sources.push_back(std::exchange(Current[V], Head));
}

void Lives::trace(Stmt &S, StmtValues &Info) {
  if (hintsOf(S)) {
    traceLoop(S, Info);
    return;
  }
  if (auto *Update = S.as<Atomic>()) {
    readAll(Update->Place, Info);
    Info.Set = make({Update->Old, Info.Reads, Info.At});
    Essential.push_back(Current[Update->Old] = Info.Set);
  }
  for (ExprRef *E : exprsOf(S))
    readAll(*E, Info);
  if (auto *Set = S.as<Assign>()) {
    Info.Set = make({Set->Target, Info.Reads, Info.At, /*IsAssigned=*/true});
    Current[Set->Target] = Info.Set;
  } else if (auto *Life = S.as<Declare>()) {
    Current.erase(Life->Variable);
  } else if (auto *Branch = S.as<If>()) {
    VarSet Vars = Changes(S).Vars;
    Snapshot Before = snapshot(Vars);
    trace(Branch->Then, Info.At);
    Snapshot AfterThen = snapshot(Vars);
    for (auto [V, Id] : llvm::zip(Vars, Before))
      Current[V] = Id;
    trace(Branch->Else, Info.At);
    merge(Vars, {AfterThen, snapshot(Vars)});
  } else if (auto *Labelled = S.as<Block>()) {
    Targets[Labelled->Label] = {Changes(S).Vars, {}};
    trace(Labelled->Stmts, Info.At);
    Target &End = Targets[Labelled->Label];
    End.Arrivals.push_back(snapshot(End.Vars));
    merge(End.Vars, End.Arrivals);
  } else if (auto *Jump = S.as<Leave>()) {
    Target &End = Targets[Jump->Label];
    End.Arrivals.push_back(snapshot(End.Vars));
  }
}

void Lives::trace(Body &List, Position Parent) {
  unsigned Id = Scopes.size();
  Scopes.push_back({Parent, Id == 0 ? 0 : Scopes[Parent.Scope].Depth + 1});
  for (auto [Index, S] : llvm::enumerate(List)) {
    StmtValues Info{{Id, static_cast<unsigned>(Index)}};
    trace(S, Info);
    if (!S.is<Assign>())
      llvm::append_range(Essential, Info.Reads);
    Infos[&S] = std::move(Info);
  }
}

/// An update such as `s = s + x` continues the life that it reads, unless that
/// value was assigned earlier in the same body.
void Lives::markNeeded() {
  Classes.grow(Values.size());
  while (!Essential.empty()) {
    ValueId Id = Essential.back();
    Essential.pop_back();
    if (Id == Undefined || std::exchange(Values[Id].Needed, true))
      continue;
    for (ValueId Source : Values[Id].Sources) {
      Essential.push_back(Source);
      const Value &Old = Values[Source], &New = Values[Id];
      if (Old.Variable == New.Variable &&
          !(Old.IsAssigned && New.IsAssigned && Old.At->Scope == New.At->Scope))
        Classes.join(Id, Source);
    }
  }
  Classes.compress();
}

Position Lives::common(Position A, Position B) const {
  while (A.Scope != B.Scope) {
    Position &Deeper = Scopes[A.Scope].Depth > Scopes[B.Scope].Depth ? A : B;
    Deeper = Scopes[Deeper.Scope].InParent;
  }
  return {A.Scope, std::min(A.Index, B.Index)};
}

void Lives::nameLives() {
  llvm::MapVector<unsigned, Position> Starts;
  VarSet Taken;
  auto Include = [&](ValueId Id, Position At) {
    auto [Entry, IsNew] = Starts.try_emplace(Classes[Id], At);
    Entry->second = common(Entry->second, At);
    const Var *V = Values[Id].Variable;
    if (IsNew)
      VarOfClass[Classes[Id]] = Taken.insert(V) ? V : C.cloneVar(V);
  };
  for (auto [Id, V] : llvm::enumerate(Values))
    if (V.Needed && V.At)
      Include(Id, *V.At);
  for (const auto &[S, Info] : Infos)
    if (!S->is<Assign>() || Values[Info.Set].Needed)
      for (ValueId Id : Info.Reads)
        Include(Id, Info.At);
  for (auto [Id, At] : FinalReads)
    Include(Id, At);
  for (auto [Class, At] : Starts)
    Declares[{At.Scope, At.Index}].push_back(VarOfClass[Class]);
}

void Lives::rename(Stmt &S, const StmtValues &Info) {
  auto VarOf = [&](ValueId Id) { return VarOfClass.lookup(Classes[Id]); };
  Substitution Renamed;
  for (ValueId Id : Info.Reads)
    if (VarOf(Id) != Values[Id].Variable)
      Renamed[Values[Id].Variable] = use(VarOf(Id));
  if (!Renamed.empty())
    for (ExprRef *E : exprsOf(S))
      *E = substitute(*E, Renamed);
  if (auto *Set = S.as<Assign>())
    Set->Target = VarOf(Info.Set);
  if (auto *Update = S.as<Atomic>())
    Update->Old = VarOf(Info.Set);
  if (LoopHints *Hints = hintsOf(S)) {
    for (auto [Clause, Id] : llvm::zip(Hints->Reductions, Info.Reduced))
      Clause.Variable = VarOf(Id);
    Changed |=
        std::erase_if(Hints->Reductions, [](const ReductionClause &Clause) {
          return !Clause.Variable && !Clause.Memory;
        }) > 0;
  }
}

/// For each statement, the variable that it declares, or null.
static std::vector<const Var *> declarationsIn(Stmts List) {
  std::vector<const Var *> Vars;
  for (const Stmt &S : List)
    Vars.push_back(S.is<Declare>() ? S.as<Declare>()->Variable : nullptr);
  return Vars;
}

void Lives::rebuild(Body &List) {
  unsigned Id = RebuiltScopes++;
  std::vector<const Var *> Before = declarationsIn(List);
  Body Out;
  for (auto [Index, S] : llvm::enumerate(List)) {
    const StmtValues &Info = Infos.at(&S);
    if (auto Found = Declares.find({Id, Index}); Found != Declares.end())
      for (const Var *V : Found->second)
        Out.push_back({Declare{V}, S.Where});
    if (S.is<Declare>() ? !S.as<Declare>()->Memory
                        : S.is<Assign>() && !Values[Info.Set].Needed)
      continue;
    rename(S, Info);
    if (auto *Set = S.as<Assign>(); Set && asVar(Set->Value) == Set->Target)
      continue;
    for (Body *Inner : bodiesOf(S))
      rebuild(*Inner);
    Out.push_back(std::move(S));
  }
  // A new life brings a declaration, so this tells of renaming too.
  Changed |= declarationsIn(Out) != Before;
  List = std::move(Out);
}

bool Lives::run() {
  Region &R = C.R;
  forEachStmt(R.Stmts, [&](const Stmt &S) {
    if (const Var *Counter = counterOf(S))
      Counters.insert(Counter);
  });
  trace(R.Stmts, {});
  Position End{0, static_cast<unsigned>(R.Stmts.size())};
  for (const Result &Last : R.Results) {
    Essential.push_back(read(Last.Source, End));
    FinalReads.emplace_back(Essential.back(), End);
  }
  markNeeded();
  nameLives();
  rebuild(R.Stmts);
  for (auto [Last, Read] : llvm::zip(R.Results, FinalReads))
    Last.Source = VarOfClass[Classes[Read.first]];
  return Changed;
}

bool splitLives(Context &C) { return Lives(C).run(); }

} // namespace accc::norm
