//===- IntegerPointers.cpp - Pointers that are made from integers ---------===//
//
//   *(float *)where[i]   becomes   *((float **)where)[i]
//
// The integers are then a table of pointers like any other. One that is known
// at entry becomes an Input.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Steps.h"
#include "Symbolic/Polynomial.h"

namespace accc::norm {

static bool isWord(Type Ty) { return isInteger(Ty) && sizeOf(Ty) == 8; }

static bool makesPointer(const ExprRef &E) {
  return E->Kind == Op::Cast && E->Ty == Type::Ptr;
}

static bool mentionsPointer(const ExprRef &E) {
  return E->Ty == Type::Ptr ||
         (E->Kind != Op::Load && llvm::any_of(E->Ops, mentionsPointer));
}

static ExprRef inputFor(Context &C, const ExprRef &Number) {
  ExprRef Address = cast(Type::Ptr, Number);
  for (const Input &Known : C.R.Entry)
    if (same(Known.Value, Address))
      return use(Known.Target);
  std::string Name;
  forEachNode(Number, [&](const ExprRef &Node) {
    if (Node->Variable && Name.empty())
      Name = Node->Variable->Name;
  });
  return use(C.addInput(Name, Address));
}

/// The pointer that \p Number stands for, or null if that is not plain.
static ExprRef asPointer(Context &C, const ExprRef &Number) {
  if (Number->Ty == Type::Ptr)
    return Number;
  if (!isWord(Number->Ty) || asInt(Number))
    return nullptr;
  if (Number->Kind == Op::Load) {
    Expr Read = *Number;
    Read.Ty = Type::Ptr;
    return std::make_shared<Expr>(std::move(Read));
  }
  if (Number->Kind == Op::Cast)
    return asPointer(C, Number->Ops[0]);
  if (C.isKnownAtEntry(Number))
    return inputFor(C, Number);
  if (Number->Kind != Op::Add && Number->Kind != Op::Sub)
    return nullptr;
  // In a sum of two plain integers, either may be the address. And an offset
  // that is not scaled by an element's size may lead to another object.
  const ExprRef &Start = Number->Ops[0];
  ExprRef Offset = cast(Type::I64, Number->Ops[1]);
  if (!asInt(Offset) && (!mentionsPointer(Start) || mentionsPointer(Offset) ||
                         Polynomial::linear(asOffset(Offset)).stride() == 1))
    return nullptr;
  ExprRef Pointer = asPointer(C, Start);
  if (!Pointer)
    return nullptr;
  return Pointer + (Number->Kind == Op::Add ? Offset : unary(Op::Neg, Offset));
}

/// Gives the integer \p V a pointer beside it, if it is only ever set to one.
static ExprRef addPointerBeside(Context &C, const Var *V) {
  Body &Code = C.R.Stmts;
  if (assignmentsTo(V, Code) != 1)
    return nullptr;
  const Var *Companion = nullptr;
  expandStmts(Code, [&](Stmt &S, Body &Out) {
    const auto *Set = S.as<Assign>();
    if (Set && Set->Target == V)
      if (ExprRef Pointer = asPointer(C, Set->Value)) {
        Companion = C.makeVar(V->Name, Type::Ptr);
        Out.push_back({Assign{Companion, Pointer}, S.Where});
      }
    Out.push_back(std::move(S));
  });
  return Companion ? use(Companion) : nullptr;
}

bool recoverPointers(Context &C) {
  VarSet Converted;
  forEachNode(C.R.Stmts, [&](const ExprRef &Node) {
    const Var *V = makesPointer(Node) ? asVar(Node->Ops[0]) : nullptr;
    if (V && isWord(V->Ty) && !C.isInput(V))
      Converted.insert(V);
  });
  Substitution Companions;
  for (const Var *V : Converted)
    Companions[V] = addPointerBeside(C, V);
  bool Changed = rewrite(C.R.Stmts, [&](const ExprRef &Node) {
    if (!makesPointer(Node))
      return Node;
    ExprRef Companion = Companions.lookup(asVar(Node->Ops[0]));
    ExprRef Pointer = Companion ? Companion : asPointer(C, Node->Ops[0]);
    return Pointer ? Pointer : Node;
  });
  // This declares the new variables.
  if (!Companions.empty())
    Changed |= splitLives(C);
  return Changed;
}

} // namespace accc::norm
