//===- Lowering.h - The walk over one construct -----------------*- C++ -*-===//
//
// Lowering walks the AST like a code generator. An expression yields pure IR
// expressions and emits its side effects as statements. The methods are the
// walk's entries, and hand each kind of node to a function of its own. All
// state lies in the parts.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_LOWERING_H
#define ACCC_FRONTEND_LOWER_LOWERING_H

#include "Frontend/Lower/Core/Constants.h"
#include "Frontend/Lower/Core/Source.h"
#include "Frontend/Lower/Directives/LoopDirectives.h"
#include "Frontend/Lower/Directives/Privates.h"
#include "Frontend/Lower/ErrorPaths.h"
#include "Frontend/Lower/Inliner.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace accc::frontend::lowering {

using namespace clang;

class Lowering {
public:
  Lowering(const LoweringSite &Site, Usage Given, ir::Region &Region);

  /// An aggregate prvalue is built at \p Slot, or else in a new temporary.
  Value emit(const Expr *E, ExprRef Slot = nullptr);
  /// Reads \p E if it is a glvalue.
  Value valueOf(const Expr *E);
  ExprRef scalar(const Expr *E) { return valueOf(E).Real; }
  ExprRef condition(const Expr *E);
  Place place(const Expr *E) { return emit(E).At; }
  Place pointee(const Expr *Pointer);
  /// Stable values, or for parameters that are references stable places.
  std::vector<Value> arguments(ArrayRef<const Expr *> Args);
  void discard(const Expr *E);
  void statement(const Stmt *S);
  /// Runs one of two pieces of code, and yields its value or address.
  Value choose(ExprRef Condition, Producer Then, Producer Else);

  Frame &frame() const { return Stack.top(); }
  /// Library code counts as part of the user's call to it.
  ir::Location userPlaceOf(SourceLocation Where) const;

  const LoweringSite &Site;
  ASTContext &Context;
  ir::Region &Region;
  const Usage Uses;
  const Surroundings Around;
  ErrorPaths Errors;

  // The parts of Core/. Each knows only those above it.
  Emitter Out;
  Lifetimes Lives;
  CallStack Stack;
  ObstacleReporter Obstacles;
  Memory Mem;
  Captures Host;
  ConstantPool Constants;

  // The parts that call back into the walk.
  Inliner Calls{*this};
  LoopDirectives Loops{*this};
  PrivateCopies Privates{*this};

private:
  unsigned ExpressionDepth = 0;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LOWERING_H
