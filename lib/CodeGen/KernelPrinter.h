//===- KernelPrinter.h - A kernel's body, in any language -------*- C++ -*-===//

#ifndef ACCC_CODEGEN_KERNELPRINTER_H
#define ACCC_CODEGEN_KERNELPRINTER_H

#include "CodeGen/Printer.h"
#include "Schedule/Plan.h"

#include "llvm/ADT/DenseSet.h"

namespace accc::codegen {

class KernelPrinter : public Printer {
protected:
  KernelPrinter(const schedule::Kernel &K, bool MayOverlap);

  /// What an access may alias, beyond places of its own type.
  enum class Aliasing {
    /// Other arrays, if they turn out to overlap.
    OfArrays,
    Any
  };

  virtual std::string vectorName(ir::Type Ty, unsigned Lanes) const = 0;
  virtual std::string aliasName(ir::Type Ty, Aliasing Wanted) = 0;
  /// What goes before the type of a pointer to \p Memory.
  virtual std::string qualifiersOf(const ir::Array *Memory) const = 0;
  /// The same in its declaration.
  virtual std::string storageOf(const ir::Array *) const { return ""; }
  /// The same for a table of rows' addresses.
  virtual std::string qualifiersOfTable() const = 0;
  virtual void declareConstant(const ir::Array *Memory) = 0;
  /// Where is that of the statement.
  virtual void startStatement() {}
  virtual Text call(const Use &Call) = 0;
  /// The value of a Load, from its place.
  virtual Text loaded(const ir::ExprRef &, Text Place) { return Place; }
  /// For an update of memory that other work-items may touch.
  virtual void atomic(const ir::Atomic &Update, const std::string &Address) = 0;

  bool isParameter(const ir::Array *Memory) const {
    return llvm::is_contained(K.Arrays, Memory);
  }
  /// The type of the pointer through which the body reaches a parameter.
  std::string pointerTo(const ir::Array *Memory);
  std::string operand(char Letter, const Use &Call, size_t Index) override;
  /// All but the parameters.
  void body();

  const schedule::Kernel &K;
  const ir::ArraySet Written;
  /// Declared at the top, since they are used outside the scope of a Declare.
  ir::VarSet TopVars;
  /// Of the statement that is being printed, or of the nearest one around it.
  ir::Location Where;

private:
  Text special(const ir::ExprRef &E) override;
  void special(const ir::Stmt &S) override;
  void list(ir::Stmts List) override;

  void findUnscoped(ir::Stmts List, llvm::DenseSet<const void *> Visible);
  void declare(const ir::Array *Memory);
  std::string typeOf(const ir::Var *V) const;
  /// The name of \p Ty in a pointer to \p Memory.
  std::string pointeeName(const ir::Array *Memory, ir::Type Ty);
  /// The first of \p Lanes elements that are touched together.
  Text place(const ir::ExprRef &Load, int64_t Lanes = 1,
             bool IsAligned = false);
  Text uncheckedPlace(const ir::ExprRef &Load, const std::string &Element);
  void update(const ir::Atomic &Update);

  /// The type of an array's first access, which its declaration takes.
  llvm::DenseMap<const ir::Array *, ir::Type> Elements;
  /// The program's arrays may overlap, and are not all of one type.
  bool MayMixTypes = false;
  ir::ArraySet TopArrays;
  /// The place that the statement being printed writes, or null.
  ir::ExprRef Target;
};

/// Above 1 if \p E is a short vector.
unsigned lanesOf(const ir::ExprRef &E);

/// `Place = Place Kind Operand`.
struct SimpleUpdate {
  ir::Op Kind;
  ir::ExprRef Operand;
};

/// Unless \p Update does more, or is of a type in which that would differ.
std::optional<SimpleUpdate> asSimpleUpdate(const ir::Atomic &Update);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_KERNELPRINTER_H
