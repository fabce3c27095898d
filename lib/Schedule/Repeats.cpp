//===- Repeats.cpp - Names for values that are computed again -------------===//

#include "Schedule/Repeats.h"

#include "IR/Intrinsics.h"
#include "IR/Parts.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/ScopedHashTable.h"

#include <map>

using namespace accc::ir;

namespace accc::schedule {

/// A kernel's compiler finds the small ones, and its printer needs to see the
/// form of each offset in bytes.
static bool isWorthNamingInKernel(const Expr &E, unsigned Nodes) {
  constexpr unsigned LeastNodes = 24;
  return E.Kind == Op::Select && E.Ty == Type::I32 && Nodes >= LeastNodes;
}

/// Most of a launcher is not optimized, and each of these has a branch.
static bool isWorthNamingOnHost(const Expr &E, unsigned Nodes) {
  constexpr unsigned LeastNodesOfProduct = 7;
  return E.Ty != Type::Ptr &&
         (llvm::is_contained({Op::Select, Op::Min, Op::Max}, E.Kind) ||
          (E.Kind == Op::Mul && Nodes >= LeastNodesOfProduct));
}

/// Nothing changes the memory that a prologue reads.
static bool isSteadyRead(const Expr &E) {
  return (E.Kind == Op::Load && !E.Memory) || E.Callee == Intrinsic::Peek;
}

static bool isWorthNamingInPrologue(const Expr &E, unsigned Nodes) {
  return isSteadyRead(E) || isWorthNamingOnHost(E, Nodes);
}

namespace {

/// Numbers values, so that equal ones get one number. A first walk finds those
/// that recur, and a second one names them.
class Namer {
public:
  using Filter = bool (*)(const Expr &, unsigned Nodes);
  Namer(Symbols &Names, Filter IsWorthNaming, bool InPrologue = false)
      : Names(Names), IsWorthNaming(IsWorthNaming), InPrologue(InPrologue) {}

  bool run(Body &List) {
    walk(List);
    if (Recurring.empty())
      return false;
    IsNaming = true;
    Candidates = 0;
    walk(List);
    return true;
  }

private:
  struct Value {
    /// 0 if it may change by itself, or computes with floats or vectors.
    unsigned Number = 0;
    unsigned Nodes = 1;
  };
  struct Candidate {
    unsigned Index = 0;
    ExprRef Name;
  };
  /// A node's kind and type, its own number, and up to four operands.
  using Form = std::array<int64_t, 6>;
  using Table = llvm::ScopedHashTable<unsigned, Candidate>;

  Value valueOf(const ExprRef &E) {
    if (auto Old = OfNodes.find(E.get()); Old != OfNodes.end())
      return Old->second;
    Form Key = {static_cast<int>(E->Kind) << 8 | static_cast<int>(E->Ty),
                E->Int};
    Value Result;
    bool IsPlain =
        !isFloat(E->Ty) && (!E->Variable || E->Variable->Lanes == 1) &&
        !llvm::is_contained({Op::Load, Op::Call, Op::AddressOf}, E->Kind);
    if (InPrologue && E->Kind == Op::AddressOf)
      Key[2] = reinterpret_cast<intptr_t>(E->Memory);
    IsPlain |= InPrologue && (isSteadyRead(*E) || E->Kind == Op::AddressOf);
    if (E->Variable) {
      Key[2] = reinterpret_cast<intptr_t>(E->Variable);
      Key[3] = Changes.lookup(E->Variable);
    }
    for (size_t I = 0; IsPlain && I < E->Ops.size(); ++I) {
      Value Part = valueOf(E->Ops[I]);
      IsPlain = Part.Number != 0;
      Key[2 + I] = Part.Number;
      Result.Nodes += Part.Nodes;
    }
    if (IsPlain)
      Result.Number =
          Numbers.try_emplace(Key, Numbers.size() + 1).first->second;
    return OfNodes[E.get()] = Result;
  }

  /// If \p E is sure to be evaluated, new names are defined in \p Before.
  ExprRef visit(const ExprRef &E, Body *Before) {
    auto [Number, Nodes] = valueOf(E);
    bool IsWorth = Number && IsWorthNaming(*E, Nodes);
    if (IsWorth && Known.count(Number)) {
      Candidate First = Known.lookup(Number);
      Recurring.insert(First.Index);
      return IsNaming ? First.Name : E;
    }
    std::vector<ExprRef> Operands;
    Operands.reserve(E->Ops.size());
    for (auto [Index, Operand] : llvm::enumerate(E->Ops))
      Operands.push_back(
          visit(Operand, Index < eagerOperands(E).size() ? Before : nullptr));
    ExprRef Result = Operands == E->Ops ? E : withOps(E, std::move(Operands));
    if (!IsWorth || !Before)
      return Result;
    if (IsNaming && Recurring.contains(Candidates)) {
      const Var *V = Names.makeVar(E->Kind == Op::Select ? "choice"
                                   : isSteadyRead(*E)    ? "read"
                                                         : "part",
                                   E->Ty);
      Before->push_back({Declare{V}, Where});
      Before->push_back({Assign{V, Result}, Where});
      Result = use(V);
    }
    Known.insert(Number, {Candidates++, Result});
    return Result;
  }

  void noteChange(const Stmt &S) {
    const auto *Fresh = S.as<Declare>();
    if (const Var *V = Fresh ? Fresh->Variable : varSetBy(S))
      ++Changes[V];
  }

  void walk(Body &List) {
    Table::ScopeTy Scope(Known);
    Body Result;
    for (Stmt &S : List) {
      Where = S.Where;
      // These evaluate their expressions again after they have changed things.
      bool Repeats = S.is<While>() || S.is<Atomic>() || S.is<Sort>();
      if (Repeats)
        forEachStmt(S, [&](const Stmt &Part) { noteChange(Part); });
      for (ExprRef *E : exprsOf(S)) {
        OfNodes.clear();
        *E = visit(*E, Repeats ? nullptr : &Result);
      }
      if (S.is<For>())
        forEachStmt(S, [&](const Stmt &Part) { noteChange(Part); });
      for (Body *Inner : bodiesOf(S))
        walk(*Inner);
      noteChange(S);
      Result.push_back(std::move(S));
    }
    List = std::move(Result);
  }

  Symbols &Names;
  Filter IsWorthNaming;
  bool InPrologue;
  std::map<Form, unsigned> Numbers;
  /// For the expression at hand.
  llvm::DenseMap<const Expr *, Value> OfNodes;
  /// How often each variable may have changed so far.
  llvm::DenseMap<const Var *, unsigned> Changes;
  /// What has been computed on the way here, by its number.
  Table Known;
  unsigned Candidates = 0;
  llvm::DenseSet<unsigned> Recurring;
  bool IsNaming = false;
  Location Where;
};

} // namespace

bool nameRepeats(Symbols &Names, Plan &Result) {
  bool Changed =
      Namer(Names, isWorthNamingInPrologue, true).run(Result.Prologue);
  for (Body *List : {&Result.Replay, &Result.Gpu.Host, &Result.Cpu.Host})
    Changed |= Namer(Names, isWorthNamingOnHost).run(*List);
  for (Kernel &K : llvm::concat<Kernel>(Result.Gpu.Kernels, Result.Cpu.Kernels,
                                        Result.Tasks))
    Changed |= Namer(Names, isWorthNamingInKernel).run(K.Stmts);
  return Changed;
}

} // namespace accc::schedule
