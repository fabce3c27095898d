//===- Kernel.h - A kernel of CUDA's, with its arguments --------*- C++ -*-===//

#ifndef ACCC_RUNTIME_CUDA_KERNEL_H
#define ACCC_RUNTIME_CUDA_KERNEL_H

#include "CUDA/Loader.h"

#include <array>
#include <memory>
#include <utility>

namespace accc::runtime::cuda {

struct Module {
  std::shared_ptr<OpaqueModule> Loaded;
  /// Only of one that was compiled.
  std::string Binary;
};

struct Kernel {
  std::shared_ptr<OpaqueModule> Home;
  CUfunction Function = nullptr;
  /// None is wider than this.
  std::vector<Int> Arguments = {};
};

/// All that one launch needs, so that it can wait.
struct Launch {
  Kernel Code;
  std::array<unsigned, 3> Groups, Items;
  /// It lasts as long as the kernel's program, and may be null.
  const char *Name;

  bool isLike(const Launch &Other) const {
    return Code.Function == Other.Code.Function &&
           Code.Arguments == Other.Code.Arguments && Groups == Other.Groups &&
           Items == Other.Items;
  }
  /// Valid until this thread's next call.
  KernelNode asNode() const;
  void run(CUstream On) const;
};

} // namespace accc::runtime::cuda

#endif // ACCC_RUNTIME_CUDA_KERNEL_H
