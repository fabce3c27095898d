//===- Lifetimes.h - Objects whose destructors have yet to run --*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_LIFETIMES_H
#define ACCC_FRONTEND_LOWER_CORE_LIFETIMES_H

#include "Frontend/Lower/Core/Emitter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace accc::frontend::lowering {

/// Where a break, continue, return or goto goes.
struct Jump {
  unsigned Label = 0;
  /// The number of objects that stay alive.
  size_t Alive = 0;
};

class Lifetimes {
public:
  /// \p Destroy emits the call of an object's destructor.
  Lifetimes(Emitter &Out, std::function<void(const Place &)> Destroy)
      : Out(Out), Destroy(std::move(Destroy)) {}

  void destroyLater(const Place &Object, bool IsTemporary);
  size_t count() const { return Cleanups.size(); }
  /// The objects [\p First, \p Last) were made only if \p Condition holds.
  void guard(size_t First, size_t Last, const ExprRef &Condition);

  /// Run \p Emit, and destroy the objects that it has made.
  Value scoped(Producer Emit);
  void scope(Action Emit);
  /// The same, but those whose lives a reference extends stay.
  Value fullExpression(Producer Emit);

  Jump makeJump() { return {Out.makeLabel(), count()}; }
  /// Destroys what does not outlive \p Target, except the object at \p Spared,
  /// and goes there.
  void leave(const Jump &Target, const ExprRef &Spared = nullptr);

  void noteTemporary() { ++Temporaries; }
  /// Counts those that need no destructor too.
  unsigned temporariesMade() const { return Temporaries; }
  /// The temporaries that are made while the result lives end with it.
  [[nodiscard]] llvm::SaveAndRestore<unsigned> beginStatement() {
    return {Temporaries};
  }

private:
  struct Cleanup {
    Place Object;
    /// Whether it was made at all.
    ExprRef Guard;
    bool IsTemporary;
  };

  void runCleanups(size_t Kept, const ExprRef &Spared = nullptr);

  Emitter &Out;
  std::function<void(const Place &)> Destroy;
  std::vector<Cleanup> Cleanups;
  unsigned Temporaries = 0;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_LIFETIMES_H
