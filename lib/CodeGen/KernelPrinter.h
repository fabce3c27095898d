//===- KernelPrinter.h - A kernel as OpenCL C 1.2 ---------------*- C++ -*-===//

#ifndef ACCC_CODEGEN_KERNELPRINTER_H
#define ACCC_CODEGEN_KERNELPRINTER_H

#include "CodeGen/Helpers.h"
#include "CodeGen/Printer.h"
#include "IR/ProgramText.h"
#include "Schedule/Plan.h"

#include "llvm/ADT/DenseSet.h"

namespace accc::codegen {

class KernelPrinter : public Printer {
public:
  KernelPrinter(const schedule::Kernel &K, bool MayOverlap, bool ForGpu,
                Preamble &Helpers);

  ir::KernelText print(const std::string &Name);

private:
  std::string typeName(ir::Type Ty) const override { return openclType(Ty); }
  Text deepExtremum(const ir::ExprRef &E) override;
  Text special(const ir::ExprRef &E) override;
  std::string nonFinite(ir::Type Ty, double Value) const override;
  void special(const ir::Stmt &S) override;
  std::string beforeLoop(const ir::Stmt &S) override;
  void list(ir::Stmts List) override;
  std::string macroOf(const ir::ExprRef &Extremum) override;
  std::string operand(char Letter, const Use &Call, size_t Index) override;

  void findUnscoped(ir::Stmts List, llvm::DenseSet<const void *> Visible);
  std::string signature(const std::string &Name);
  void declarePointers();
  void declareTop();
  void declare(const ir::Array *Memory);
  std::string typeName(const ir::Var *V) const;
  /// The name of \p Ty in a pointer to \p Memory.
  std::string pointeeName(const ir::Array *Memory, ir::Type Ty) const;
  std::string spaceOf(const ir::Array *Memory) const;
  void declareChecks();
  /// The first of \p Lanes elements that are touched together.
  Text place(const ir::ExprRef &Load, int64_t Lanes = 1,
             bool IsAligned = false);
  Text uncheckedPlace(const ir::ExprRef &Load, const std::string &Element);
  Text call(const Use &Call);

  // In Atomics.cpp.
  void atomic(const ir::Atomic &Update);
  bool nativeAtomic(const ir::Atomic &Update, const std::string &Address);
  void compareAndSwap(const ir::Atomic &Update, const std::string &Address);

  const schedule::Kernel &K;
  const bool ForGpu;
  Preamble &Helpers;
  ir::ArraySet Written;
  /// The type of an array's first access, which its declaration takes.
  llvm::DenseMap<const ir::Array *, ir::Type> Elements;
  /// The program's arrays may overlap, and are not all of one type.
  bool MayMixTypes = false;
  /// Used outside the scope of a Declare, and so declared at the top.
  ir::VarSet TopVars;
  ir::ArraySet TopArrays;
  /// The place that the statement being printed writes, or null.
  ir::ExprRef Target;
};

} // namespace accc::codegen

#endif // ACCC_CODEGEN_KERNELPRINTER_H
