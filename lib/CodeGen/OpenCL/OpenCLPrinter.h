//===- OpenCLPrinter.h - A kernel as OpenCL C 1.2 ---------------*- C++ -*-===//
//
// A GPU's kernels keep to what accc_cuda.h also makes CUDA C++.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_CODEGEN_OPENCL_OPENCLPRINTER_H
#define ACCC_CODEGEN_OPENCL_OPENCLPRINTER_H

#include "CodeGen/KernelPrinter.h"
#include "CodeGen/OpenCL/Helpers.h"
#include "IR/ProgramText.h"

namespace accc::codegen {

class OpenCLPrinter : public KernelPrinter {
public:
  OpenCLPrinter(const schedule::Kernel &K, bool MayOverlap, bool ForGpu,
                schedule::Approximations Approximate, Preamble &Helpers)
      : KernelPrinter(K, MayOverlap), ForGpu(ForGpu), Approximate(Approximate),
        Helpers(Helpers) {}

  ir::KernelText print(const std::string &Name);

private:
  std::string typeName(ir::Type Ty) const override { return openclType(Ty); }
  std::string vectorName(ir::Type Ty, unsigned Lanes) const override {
    return typeName(Ty) + std::to_string(Lanes);
  }
  std::string aliasName(ir::Type Ty, Aliasing Wanted) override;
  std::string qualifiersOf(const ir::Array *Memory) const override;
  std::string qualifiersOfTable() const override { return "__global const "; }
  std::string storageOf(const ir::Array *Memory) const override;
  void startStatement() override;
  void declareConstant(const ir::Array *Memory) override;
  Text call(const Use &Call) override;
  Text loaded(const ir::ExprRef &Load, Text Place) override;
  Text text(const ir::ExprRef &E) override;
  Text reinterpreted(const ir::ExprRef &Bitcast) override;
  Text deepExtremum(const ir::ExprRef &E) override;
  std::string nonFinite(ir::Type Ty, double Value) const override;
  std::string beforeLoop(const ir::Stmt &S) override;
  std::string macroOf(const ir::ExprRef &Extremum) override;

  std::string signature(const std::string &Name);

  // In Atomics.cpp.
  void atomic(const ir::Atomic &Update, const std::string &Address) override;
  bool nativeAtomic(const ir::Atomic &Update, const std::string &Address);
  void compareAndSwap(const ir::Atomic &Update, const std::string &Address);

  const bool ForGpu;
  const schedule::Approximations Approximate;
  Preamble &Helpers;
  /// The user's line that the last comment has named.
  ir::Location Told = K.Where;
};

} // namespace accc::codegen

#endif // ACCC_CODEGEN_OPENCL_OPENCLPRINTER_H
