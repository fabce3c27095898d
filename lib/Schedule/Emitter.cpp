//===- Emitter.cpp - Writing statements -----------------------------------===//

#include "Schedule/Emitter.h"

using namespace accc::ir;

namespace accc::schedule {

bool Emitter::endsWith(llvm::StringRef Callee) const {
  const Effect *Last = Current.empty() ? nullptr : Current.back().as<Effect>();
  return Last && Last->Callee == Callee;
}

Body Emitter::nested(llvm::function_ref<void()> Inside) {
  Body Outer = take();
  Inside();
  return std::exchange(Current, std::move(Outer));
}

void Emitter::define(const Var *V, const ExprRef &Value) {
  add(Declare{V});
  add(Assign{V, cast(V->Ty, Value)});
}

const Var *Emitter::variable(const std::string &Name, const ExprRef &Value) {
  const Var *V = Names.makeVar(Name, Value->Ty);
  define(V, Value);
  return V;
}

ExprRef Emitter::let(const std::string &Name, const ExprRef &Value) {
  return asInt(Value) ? Value : use(variable(Name, Value));
}

const Array *Emitter::array(const std::string &Name, Storage Kind, Type Ty,
                            int64_t Count) {
  Array *Memory = Names.makeArray(Name, Kind);
  Memory->ElementBytes = sizeOf(Ty);
  Memory->Bytes = i64(Count * sizeOf(Ty));
  add(Declare{nullptr, Memory});
  return Memory;
}

void Emitter::when(const ExprRef &Condition, llvm::function_ref<void()> Then,
                   llvm::function_ref<void()> Else) {
  if (std::optional<int64_t> Known = asInt(Condition)) {
    if (*Known)
      Then();
    else if (Else)
      Else();
    return;
  }
  add(If{Condition, nested(Then), Else ? nested(Else) : Body()});
}

For &Emitter::loop(const std::string &Name, const ExprRef &Begin,
                   const ExprRef &End, LoopBody Inside) {
  const Var *Counter = Names.makeVar(Name, End->Ty);
  add(For{Counter, cast(End->Ty, Begin), End,
          nested([&] { Inside(use(Counter)); })});
  return *Current.back().as<For>();
}

void Emitter::unrolled(const std::string &Name, unsigned Count,
                       LoopBody Inside) {
  if (Count == 1)
    Inside(i32(0));
  else
    loop(Name, i32(0), i32(Count), Inside).Hints.Unroll = Count;
}

ExprRef element(const Array *Memory, Type Ty, const ExprRef &Index) {
  return load(Ty, Memory, wide(Index) * sizeOf(Ty));
}

ExprRef addressOf(const Array *Memory) {
  return std::make_shared<Expr>(
      Expr{.Kind = Op::AddressOf, .Ty = Type::Ptr, .Memory = Memory});
}

bool mayFault(const ExprRef &E) {
  return anyNode(E, [](const Expr &Node) {
    return (Node.Kind == Op::Div || Node.Kind == Op::Rem) &&
           !isFloat(Node.Ty) && !asInt(Node.Ops[1]);
  });
}

ExprRef bitcast(Type Ty, const ExprRef &Value) {
  return std::make_shared<Expr>(Expr{Op::Bitcast, Ty, {Value}});
}

ExprRef ceilDiv(const ExprRef &A, const ExprRef &B) {
  return (A + (B - 1)) / B;
}

ExprRef workItem(const char *Builtin, int Dimension, Type Ty) {
  return cast(Ty, call(Type::U64, Builtin, {i32(Dimension)}));
}

void replaceStmts(Body &List, llvm::function_ref<Body(Stmt &)> Change) {
  Body Result;
  for (Stmt &S : List) {
    for (Body *Inner : bodiesOf(S))
      replaceStmts(*Inner, Change);
    for (Stmt &New : Change(S))
      Result.push_back(std::move(New));
  }
  List = std::move(Result);
}

void forEachPart(Stmts List, llvm::function_ref<bool(const Stmt &)> IsSpecial,
                 llvm::function_ref<void(Stmts)> Plain,
                 llvm::function_ref<void(const Stmt &)> Special) {
  while (!List.empty()) {
    Stmts Run = List.take_until(IsSpecial);
    Run.empty() ? Special(List.front()) : Plain(Run);
    List = List.drop_front(std::max<size_t>(Run.size(), 1));
  }
}

Body withoutLines(Body List) {
  replaceStmts(List, [](Stmt &S) { return Body{{std::move(S.Node)}}; });
  return List;
}

void renewCounters(Body &List, Symbols &Names) {
  replaceStmts(List, [&](Stmt &S) {
    if (auto *Loop = S.as<For>()) {
      const Var *Old = Loop->Counter;
      Loop->Counter = Names.makeVar(Old->Name, Old->Ty);
      substitute(Loop->Stmts, {{Old, use(Loop->Counter)}});
    }
    return Body{std::move(S)};
  });
}

Substitution renewVars(Body &List, const VarSet &Vars, Symbols &Names) {
  Substitution Fresh;
  for (const Var *V : Vars)
    Fresh[V] = use(Names.makeVar(V->Name, V->Ty));
  substitute(List, Fresh);
  auto Renew = [&](const Var *&V) {
    if (ExprRef New = Fresh.lookup(V))
      V = asVar(New);
  };
  replaceStmts(List, [&](Stmt &S) {
    if (auto *Declaration = S.as<Declare>())
      Renew(Declaration->Variable);
    else if (auto *Set = S.as<Assign>())
      Renew(Set->Target);
    else if (auto *Update = S.as<Atomic>())
      Renew(Update->Old);
    else if (auto *Loop = S.as<For>())
      Renew(Loop->Counter);
    return Body{std::move(S)};
  });
  return Fresh;
}

void moveToMemory(Body &List, const Substitution &Places) {
  substitute(List, Places);
  replaceStmts(List, [&](Stmt &S) -> Body {
    if (const auto *Fresh = S.as<Declare>();
        Fresh && Places.contains(Fresh->Variable))
      return {};
    if (const auto *Set = S.as<Assign>(); Set && Places.contains(Set->Target))
      return {{Store{Places.lookup(Set->Target), Set->Value}, S.Where}};
    return {std::move(S)};
  });
}

void replaceValue(Body &List, const ExprRef &Old, const ExprRef &New) {
  rewrite(List, [&](const ExprRef &E) { return same(E, Old) ? New : E; });
}

void undeclare(Body &List, const Array *Memory) {
  replaceStmts(List, [&](Stmt &S) {
    const auto *Fresh = S.as<Declare>();
    return Fresh && Fresh->Memory == Memory ? Body() : Body{std::move(S)};
  });
}

void redirect(Body &List, const Array *From, const Array *To,
              const ExprRef &Shift) {
  rewrite(List, [&](const ExprRef &E) -> ExprRef {
    if (E->Memory != From)
      return E;
    Expr Moved = *E;
    Moved.Memory = To;
    Moved.Ops = {E->Ops[0] + Shift};
    return std::make_shared<Expr>(std::move(Moved));
  });
}

} // namespace accc::schedule
