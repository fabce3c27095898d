//===- Addresses.cpp - Where lowered code's pointers may point ------------===//

#include "Frontend/Lower/Variables/Addresses.h"

#include "IR/Build.h"

namespace accc::frontend::lowering {

using ir::ExprRef;
using ir::Op;

bool merge(Targets &To, const Targets &From) {
  bool Grew = false;
  for (auto [Object, At] : From) {
    auto [Entry, IsNew] = To.try_emplace(Object, At);
    if (Entry->second && Entry->second != At) {
      Entry->second.reset();
      Grew = true;
    }
    Grew |= IsNew;
  }
  return Grew;
}

Addresses::Addresses(ir::Stmts Code) {
  for (bool Grew = true; std::exchange(Grew, false);)
    ir::forEachStmt(Code, [&](const ir::Stmt &S) {
      if (const auto *Set = S.as<ir::Assign>())
        Grew |= hold(Set->Target, 0, of(Set->Value));
      if (const auto *Write = S.as<ir::Store>())
        for (auto [Object, At] : of(Write->Place->Ops[0]))
          Grew |= hold(Object, At, of(Write->Value));
    });
}

Targets Addresses::of(const ExprRef &E) const {
  if (E->Kind == Op::AddressOf)
    return {{E->Memory, 0}};
  if (E->Kind == Op::Var)
    return heldBy(E->Variable, 0);
  Targets Found;
  if (E->Ty != ir::Type::Ptr && E->Ty != ir::Type::U64 &&
      E->Ty != ir::Type::I64)
    return Found;
  if (E->Kind == Op::Load) {
    for (auto [Object, At] : of(E->Ops[0]))
      merge(Found, heldBy(Object, At));
    return Found;
  }
  for (const ExprRef &Operand : E->Ops)
    merge(Found, of(Operand));
  if (E->Kind == Op::Select || E->Kind == Op::Cast || E->Kind == Op::Call)
    return Found;
  Offset Step = E->Kind == Op::Add ? ir::asInt(E->Ops[1]) : std::nullopt;
  for (Offset &At : llvm::make_second_range(Found))
    At = At && Step ? Offset(*At + *Step) : std::nullopt;
  return Found;
}

Targets Addresses::heldBy(Holder Object, Offset At) const {
  Targets Found;
  if (auto Entry = Held.find(Object); Entry != Held.end())
    for (const auto &[Part, Contents] : Entry->second)
      if (!At || !Part || At == Part)
        merge(Found, Contents);
  return Found;
}

bool Addresses::readsTable(ir::Stmts Code) const {
  bool Found = false;
  ir::forEachRead(Code, [&](const ExprRef &Read) {
    Found |= Read->Ty == ir::Type::Ptr &&
             llvm::any_of(of(Read->Ops[0]),
                          [](auto &Target) { return !Target.second; });
  });
  return Found;
}

bool Addresses::hold(Holder Object, Offset At, const Targets &Contents) {
  return !Contents.empty() && merge(Held[Object][At], Contents);
}

} // namespace accc::frontend::lowering
