//===- Lifetimes.cpp - Objects whose destructors have yet to run ----------===//

#include "Frontend/Lower/Core/Lifetimes.h"

using namespace clang;

namespace accc::frontend::lowering {

void Lifetimes::destroyLater(const Place &Object, bool IsTemporary) {
  if (Object.Ty.isDestructedType() == QualType::DK_cxx_destructor)
    Cleanups.push_back({Object, ir::boolean(true), IsTemporary});
}

void Lifetimes::guard(size_t First, size_t Last, const ExprRef &Condition) {
  for (size_t I = First; I < Last; ++I)
    Cleanups[I].Guard = ir::both(Condition, Cleanups[I].Guard);
}

/// Destroys all but the oldest \p Kept objects, on the current path only.
void Lifetimes::runCleanups(size_t Kept, const ExprRef &Spared) {
  for (size_t I = Cleanups.size(); I > Kept && !Out.hasEnded(); --I) {
    Cleanup Due = Cleanups[I - 1];
    if (ir::asInt(Due.Guard) != 0 &&
        !(Spared && ir::same(Due.Object.Address, Spared)))
      Out.branch(Due.Guard, Out.collect([&] { Destroy(Due.Object); }));
  }
}

Value Lifetimes::scoped(Producer Emit) {
  size_t Kept = Cleanups.size();
  Value Result = Emit();
  if (Cleanups.size() == Kept)
    return Result;
  Result = Out.stable(Result);
  runCleanups(Kept);
  Cleanups.resize(Kept);
  return Result;
}

void Lifetimes::scope(Action Emit) {
  scoped([&] { return Emit(), Value(); });
}

Value Lifetimes::fullExpression(Producer Emit) {
  std::vector<Cleanup> Extended;
  auto Kept = static_cast<ptrdiff_t>(Cleanups.size());
  Value Result = scoped([&] {
    Value V = Emit();
    auto IsExtended = [](const Cleanup &Object) { return !Object.IsTemporary; };
    auto New = Cleanups.begin() + Kept;
    std::copy_if(New, Cleanups.end(), std::back_inserter(Extended), IsExtended);
    Cleanups.erase(std::remove_if(New, Cleanups.end(), IsExtended),
                   Cleanups.end());
    return V;
  });
  llvm::append_range(Cleanups, Extended);
  return Result;
}

void Lifetimes::leave(const Jump &Target, const ExprRef &Spared) {
  runCleanups(Target.Alive, Spared);
  Out.leave(Target.Label);
}

} // namespace accc::frontend::lowering
