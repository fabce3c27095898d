//===- Planners.h - Threads that plan regions side by side ------*- C++ -*-===//
//
// Regions share nothing once they are lowered, so no result depends on how many
// threads there are.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_TOOL_PLANNERS_H
#define ACCC_TOOL_PLANNERS_H

#include "Options.h"

#include "llvm/Support/ThreadPool.h"

namespace accc::tool {

/// Clang and the passes recurse through long chains of `else if` or of `+`.
constexpr size_t StackBytes = size_t{100} << 20;

class Planners {
public:
  Planners(size_t Regions, const Options &Opts);

  /// \p Work must not touch Clang. With no threads, it runs when it is awaited.
  std::shared_future<void> start(std::function<void()> Work);

private:
  std::optional<llvm::DefaultThreadPool> Pool;
};

} // namespace accc::tool

#endif // ACCC_TOOL_PLANNERS_H
