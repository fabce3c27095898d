//===- Chains.h - Long runs of launches, as graphs --------------*- C++ -*-===//
//
// The device starts the kernels of a graph about twice as fast as those of a
// stream. So once a stream has had many launches in a row, further ones are
// gathered. A piece that has the kernels of an earlier one becomes a graph,
// whose arguments are updated from then on.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_CUDA_CHAINS_H
#define ACCC_RUNTIME_CUDA_CHAINS_H

#include "CUDA/Kernel.h"
#include "Support/RecentList.h"

namespace accc::runtime::cuda {

class Chain {
public:
  /// Runs \p Next, now or by the next call of end().
  void add(Launch Next, CUstream On);
  /// Before any other command, or a wait.
  void end(CUstream On);

private:
  class Graph;

  void runPiece(CUstream On);

  size_t Length = 0;
  std::vector<Launch> Piece;
  /// Null for a piece that has come only once.
  RecentList<std::vector<CUfunction>, std::shared_ptr<Graph>, 16> Graphs;
};

} // namespace accc::runtime::cuda

#endif // ACCC_RUNTIME_CUDA_CHAINS_H
