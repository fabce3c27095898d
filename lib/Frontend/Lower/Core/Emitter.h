//===- Emitter.h - Appending statements to a body ---------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_EMITTER_H
#define ACCC_FRONTEND_LOWER_CORE_EMITTER_H

#include "Frontend/Lower/Core/Conversions.h"
#include "IR/Region.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace accc::frontend::lowering {

using Action = llvm::function_ref<void()>;
using Producer = llvm::function_ref<Value()>;

/// A region with more stays on the host.
constexpr size_t MaxStatements = 50000;

/// The pointer from which \p Address is counted.
ExprRef rootOf(ExprRef Address);
/// Whether \p List may store to memory that is older than it.
bool storesOutside(llvm::ArrayRef<ir::Stmt> List);

class Emitter {
public:
  Emitter(ir::Symbols &Names, ir::Body &Top) : Names(Names), Current(&Top) {}

  /// The place in the user's source that new statements are given.
  ir::Location Here;
  /// Runs once, ahead of all other statements.
  ir::Body Prologue;

  template <typename T> void add(T Node) {
    Current->push_back({std::move(Node), Here});
    ++Count;
  }
  void append(ir::Body More);
  /// Runs \p Emit with \p Target as the body that grows.
  void into(ir::Body &Target, Action Emit);
  ir::Body collect(Action Emit);
  bool isIn(const ir::Body *Target) const { return Current == Target; }
  /// Whether control cannot reach the end of the growing body.
  bool hasEnded() const;
  size_t statementsMade() const { return Count; }

  const ir::Var *declare(std::string Name, ir::Type Ty);
  void assign(const ir::Var *Target, ExprRef Value);
  /// A new Private array.
  ExprRef allocate(std::string Name, ExprRef Bytes, unsigned ElementBytes);
  /// Promises that \p V is set once in each of its lives.
  void markFixed(const ir::Var *V) { Fixed.insert(V); }
  /// \p Value in a form that is cheap to repeat and that nothing can change.
  ExprRef stable(ExprRef Value, std::string Name = "tmp");
  Value stable(Value V);

  /// The position of the next statement, for keep().
  size_t mark() const { return Current->size(); }
  /// What \p Value was at \p Mark, whatever the statements since then changed.
  /// Later marks become invalid.
  ExprRef keep(ExprRef Value, size_t Mark);
  Value keep(Value V, size_t Mark);

  unsigned makeLabel() { return Names.makeLabel(); }
  void leave(unsigned Label);
  bool isLeft(unsigned Label) const { return Leaves.lookup(Label) != 0; }
  /// Appends \p Stmts, inside a Block if one of them needs it.
  void block(unsigned Label, ir::Body Stmts);
  void branch(const ExprRef &Condition, ir::Body Then, ir::Body Else = {});
  /// A loop over [0, \p Times), an I64.
  void repeat(const ExprRef &Times, llvm::function_ref<void(ExprRef)> Emit,
              ir::LoopHints Hints = {});
  /// The same, but unrolled if it is short, so that an array that it indexes
  /// can live in variables.
  void forEachIndex(const ExprRef &Times,
                    llvm::function_ref<void(ExprRef)> Emit);
  /// Moves the declarations of \p Stmts here, so that they outlive it.
  void hoistDeclarations(ir::Body &Stmts);

private:
  bool isStable(const ExprRef &Value) const;

  ir::Symbols &Names;
  ir::Body *Current;
  llvm::DenseSet<const ir::Var *> Fixed;
  llvm::DenseMap<unsigned, unsigned> Leaves;
  size_t Count = 0;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_EMITTER_H
