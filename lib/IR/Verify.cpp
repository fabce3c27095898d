//===- Verify.cpp - Checking that a region is well formed -----------------===//

#include "IR/Verify.h"

#include "IR/Intrinsics.h"
#include "IR/Print.h"
#include "IR/Walk.h"

#include "llvm/ADT/DenseSet.h"

namespace accc::ir {

static bool isWellTyped(const Expr &E) {
  auto OperandIs = [&](unsigned Index, Type Ty) {
    return Index < E.Ops.size() && E.Ops[Index]->Ty == Ty;
  };
  switch (E.Kind) {
  case Op::Int:
    return !isFloat(E.Ty);
  case Op::Float:
    return isFloat(E.Ty);
  case Op::Var:
    return E.Variable && E.Variable->Ty == E.Ty;
  case Op::AddressOf:
    return E.Memory && E.Ty == Type::Ptr;
  case Op::Load:
    if (!E.Memory)
      return OperandIs(0, Type::Ptr);
    return OperandIs(0, Type::I64) &&
           E.Ops.size() == (E.Memory->Kind == Storage::Rows ? 2 : 1);
  case Op::Capture:
  case Op::Cast:
    return true;
  case Op::Call:
    return fitsSignature(E.Callee, E.Ty, E.Ops);
  case Op::Bitcast:
    return sizeOf(E.Ops[0]->Ty) == sizeOf(E.Ty);
  case Op::Neg:
  case Op::Complement:
    return OperandIs(0, E.Ty);
  case Op::Not:
    return OperandIs(0, Type::Bool);
  case Op::And:
  case Op::Or:
    return OperandIs(0, Type::Bool) && OperandIs(1, Type::Bool);
  case Op::Eq:
  case Op::Ne:
  case Op::Lt:
  case Op::Le:
    return E.Ty == Type::Bool && OperandIs(1, E.Ops[0]->Ty);
  case Op::Select:
    return OperandIs(0, Type::Bool) && OperandIs(1, E.Ty) && OperandIs(2, E.Ty);
  case Op::Add:
    return OperandIs(0, E.Ty) &&
           OperandIs(1, E.Ty == Type::Ptr ? Type::I64 : E.Ty);
  default:
    return OperandIs(0, E.Ty) && OperandIs(1, E.Ty);
  }
}

static bool isWellTyped(const Stmt &S) {
  if (const auto *Set = S.as<Assign>())
    return Set->Target->Ty == Set->Value->Ty;
  if (const auto *Write = S.as<Store>())
    return Write->Place->Kind == Op::Load &&
           Write->Place->Ty == Write->Value->Ty;
  if (const auto *Update = S.as<Atomic>())
    return Update->Place->Kind == Op::Load &&
           Update->Place->Ty == Update->Old->Ty &&
           (!Update->Value || Update->Value->Ty == Update->Old->Ty);
  if (const auto *Loop = S.as<For>()) {
    Type Ty = Loop->Counter->Ty;
    return (Ty == Type::I32 || Ty == Type::I64) && Loop->Begin->Ty == Ty &&
           Loop->End->Ty == Ty;
  }
  if (const auto *Keys = S.as<Sort>())
    return Keys->Key->Kind == Op::Load && Keys->Index->Ty == Type::I64 &&
           Keys->Count->Ty == Type::I64;
  if (const auto *Call = S.as<Effect>())
    return fitsSignature(Call->Callee, std::nullopt, Call->Args);
  if (S.is<If>() || S.is<While>())
    return exprsOf(S).front()->Ty == Type::Bool;
  return true;
}

namespace {

class Verifier {
public:
  explicit Verifier(bool CheckScopes) : CheckScopes(CheckScopes) {}
  std::string run(const Region &R);

private:
  void fail(const std::string &Text);
  void check(const ExprRef &E);
  void check(const Var *V);
  void check(Stmts List);

  bool CheckScopes;
  std::string Fault;
  unsigned Line = 0;
  llvm::DenseSet<const void *> InScope;
  llvm::DenseSet<unsigned> Labels;
};

} // namespace

void Verifier::fail(const std::string &Text) {
  if (Fault.empty())
    Fault = "line " + std::to_string(Line) + ": " + Text;
}

void Verifier::check(const Var *V) {
  if (CheckScopes && !InScope.contains(V))
    fail("'" + V->Name + "' is out of scope");
}

void Verifier::check(const ExprRef &E) {
  forEachNode(E, [&](const ExprRef &Node) {
    if (!isWellTyped(*Node))
      fail("the types in '" + toString(Node) + "' do not agree");
    else if (Node->Variable)
      check(Node->Variable);
    else if (CheckScopes && Node->Memory &&
             Node->Memory->Kind == Storage::Private &&
             !InScope.contains(Node->Memory))
      fail("'" + Node->Memory->Name + "' is out of scope");
  });
}

void Verifier::check(Stmts List) {
  std::vector<const void *> Declared;
  auto Open = [&](const void *Object) {
    if (Object && InScope.insert(Object).second)
      Declared.push_back(Object);
  };
  for (const Stmt &S : List) {
    Line = S.Where.Line;
    if (const auto *Life = S.as<Declare>()) {
      Open(Life->Variable);
      Open(Life->Memory);
    } else if (S.is<Atomic>() || counterOf(S)) {
      Open(varSetBy(S));
    } else if (const auto *Set = S.as<Assign>()) {
      check(Set->Target);
    } else if (const auto *Labelled = S.as<Block>()) {
      Labels.insert(Labelled->Label);
    } else if (S.is<Leave>() && !Labels.contains(S.as<Leave>()->Label)) {
      fail("a jump has no enclosing block");
    }
    if (!isWellTyped(S))
      fail("the types in " +
           (S.is<Effect>()
                ? "'" + rowOf(S.as<Effect>()->Callee).Name.str() + "'"
                : "a statement") +
           " do not agree");
    for (const ExprRef &E : exprsOf(S))
      check(E);
    for (const Body *Inner : bodiesOf(S))
      check(*Inner);
    if (const auto *Labelled = S.as<Block>())
      Labels.erase(Labelled->Label);
  }
  for (const void *Object : Declared)
    InScope.erase(Object);
}

std::string Verifier::run(const Region &R) {
  Line = R.Where.Line;
  for (const Input &Step : R.Entry) {
    check(Step.Value);
    InScope.insert(Step.Target);
  }
  for (const Assumption &Fact : R.Assumptions)
    check(Fact.Holds);
  for (const Result &Last : R.Results) {
    check(Last.Source);
    check(Last.Address);
  }
  for (const Array *Memory : arraysUsed(R.Stmts))
    if (Memory->Kind == Storage::Host)
      for (const ExprRef &E : {Memory->Base, Memory->Bytes})
        if (E)
          check(E);
  check(R.Stmts);
  return Fault;
}

std::string verify(const Region &R, bool CheckScopes) {
  return Verifier(CheckScopes).run(R);
}

} // namespace accc::ir
