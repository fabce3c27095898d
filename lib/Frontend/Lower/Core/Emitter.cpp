//===- Emitter.cpp - Appending statements to a body -----------------------===//

#include "Frontend/Lower/Core/Emitter.h"

#include "IR/Intrinsics.h"
#include "IR/Walk.h"

#include "llvm/Support/SaveAndRestore.h"

namespace accc::frontend::lowering {

using ir::Op;

ExprRef rootOf(ExprRef Address) {
  while (Address->Kind == Op::Add)
    Address = Address->Ops[0];
  return Address;
}

bool storesOutside(ir::Stmts List) {
  llvm::DenseSet<const ir::Array *> Own;
  return ir::anyStmt(List, [&](const ir::Stmt &S) {
    if (const auto *New = S.as<ir::Declare>(); New && New->Memory)
      Own.insert(New->Memory);
    ExprRef Written = ir::placeWrittenBy(S);
    if (!Written)
      return ir::asEffect(S, ir::Intrinsic::CallRoutine) != nullptr;
    ExprRef Root = rootOf(Written->Ops[0]);
    return Root->Kind != Op::AddressOf || !Own.contains(Root->Memory);
  });
}

void Emitter::append(ir::Body More) {
  std::ranges::move(More, std::back_inserter(*Current));
}

void Emitter::into(ir::Body &Target, Action Emit) {
  llvm::SaveAndRestore Redirect(Current, &Target);
  Emit();
}

ir::Body Emitter::collect(Action Emit) {
  ir::Body Stmts;
  into(Stmts, Emit);
  return Stmts;
}

bool Emitter::hasEnded() const {
  return !Current->empty() &&
         (Current->back().is<ir::Leave>() || Current->back().is<ir::Trap>());
}

const ir::Var *Emitter::declare(std::string Name, ir::Type Ty) {
  const ir::Var *V = Names.makeVar(std::move(Name), Ty);
  add(ir::Declare{.Variable = V});
  return V;
}

void Emitter::assign(const ir::Var *Target, ExprRef Value) {
  add(ir::Assign{Target, std::move(Value)});
}

ExprRef Emitter::allocate(std::string Name, ExprRef Bytes,
                          unsigned ElementBytes) {
  ir::Array *Memory = Names.makeArray(std::move(Name), ir::Storage::Private);
  Memory->Bytes = std::move(Bytes);
  Memory->ElementBytes = std::max(ElementBytes, 1U);
  add(ir::Declare{.Memory = Memory});
  return addressOf(Memory);
}

bool Emitter::isStable(const ExprRef &Value) const {
  switch (Value->Kind) {
  case Op::Int:
  case Op::Float:
  case Op::Capture:
  case Op::AddressOf:
    return true;
  case Op::Var:
    return Fixed.contains(Value->Variable);
  case Op::Add:
    return Value->Ops[1]->Kind == Op::Int && isStable(Value->Ops[0]);
  default:
    return false;
  }
}

ExprRef Emitter::stable(ExprRef Value, std::string Name) {
  if (!Value || isStable(Value))
    return Value;
  const ir::Var *Copy = declare(std::move(Name), Value->Ty);
  assign(Copy, std::move(Value));
  markFixed(Copy);
  return ir::use(Copy);
}

Value Emitter::stable(Value V) {
  for (ExprRef *Part : {&V.Real, &V.Imag, &V.At.Address})
    *Part = stable(*Part);
  return V;
}

ExprRef Emitter::keep(ExprRef Value, size_t Mark) {
  if (!Value || Mark == mark() || isStable(Value))
    return Value;
  ir::Stmts Since = ir::Stmts(*Current).drop_front(Mark);
  if (!ir::mentions(Value, ir::varsWritten(Since)) &&
      !(ir::readsMemory(Value) && storesOutside(Since)))
    return Value;
  ir::Body Copy = collect([&] { Value = stable(Value); });
  Current->insert(Current->begin() + static_cast<ptrdiff_t>(Mark), Copy.begin(),
                  Copy.end());
  return Value;
}

Value Emitter::keep(Value V, size_t Mark) {
  for (ExprRef *Part : {&V.Real, &V.Imag, &V.At.Address})
    *Part = keep(*Part, Mark);
  return V;
}

void Emitter::leave(unsigned Label) {
  ++Leaves[Label];
  add(ir::Leave{Label});
}

void Emitter::block(unsigned Label, ir::Body Stmts) {
  const auto *Last = Stmts.empty() ? nullptr : Stmts.back().as<ir::Leave>();
  if (Last && Last->Label == Label) {
    Stmts.pop_back();
    --Leaves[Label];
  }
  if (isLeft(Label))
    add(ir::Block{Label, std::move(Stmts)});
  else
    append(std::move(Stmts));
}

void Emitter::branch(const ExprRef &Condition, ir::Body Then, ir::Body Else) {
  if (std::optional<int64_t> Known = ir::asInt(Condition))
    append(std::move(*Known ? Then : Else));
  else if (!Then.empty())
    add(ir::If{Condition, std::move(Then), std::move(Else)});
  else if (!Else.empty())
    add(ir::If{ir::negate(Condition), std::move(Else), {}});
}

void Emitter::repeat(const ExprRef &Times,
                     llvm::function_ref<void(ExprRef)> Emit,
                     ir::LoopHints Hints) {
  ExprRef End = stable(Times);
  const ir::Var *Counter = Names.makeVar("k", ir::Type::I64);
  markFixed(Counter);
  ir::Body Stmts = collect([&] { Emit(ir::use(Counter)); });
  add(ir::For{Counter, ir::i64(0), End, std::move(Stmts), std::move(Hints)});
}

void Emitter::forEachIndex(const ExprRef &Times,
                           llvm::function_ref<void(ExprRef)> Emit) {
  constexpr int64_t MaxUnrolled = 16;
  std::optional<int64_t> Known = ir::asInt(Times);
  if (!Known || *Known > MaxUnrolled || Count > MaxStatements)
    return repeat(Times, Emit);
  for (int64_t Index = 0; Index < *Known; ++Index)
    Emit(ir::i64(Index));
}

void Emitter::hoistDeclarations(ir::Body &Stmts) {
  std::erase_if(Stmts, [&](const ir::Stmt &S) {
    const auto *New = S.as<ir::Declare>();
    if (!New || (New->Memory && !ir::asInt(New->Memory->Bytes)))
      return false;
    Current->push_back(S);
    return true;
  });
}

} // namespace accc::frontend::lowering
