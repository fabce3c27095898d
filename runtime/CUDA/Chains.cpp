//===- Chains.cpp - Long runs of launches, as graphs ----------------------===//

#include "CUDA/Chains.h"

namespace accc::runtime::cuda {

/// These keep the device busy while the first piece is gathered.
constexpr size_t DirectLaunches = 16;
/// Most loops have a number of kernels that divides it.
constexpr size_t PieceLength = 48;

class Chain::Graph {
public:
  explicit Graph(std::vector<Launch> First) : Launches(std::move(First)) {
    CUgraph Made = nullptr;
    check(Cu.GraphCreate(&Made, 0), "cuGraphCreate");
    Shape = {Made, Cu.GraphDestroy};
    for (const Launch &Each : Launches) {
      KernelNode Node = Each.asNode();
      CUgraphNode Added = nullptr;
      check(Cu.GraphAddKernelNode(&Added, Made,
                                  Nodes.empty() ? nullptr : &Nodes.back(),
                                  !Nodes.empty(), &Node),
            "cuGraphAddKernelNode", Each.Name);
      Nodes.push_back(Added);
    }
    CUgraphExec Ready = nullptr;
    check(Cu.GraphInstantiateWithFlags(&Ready, Made, 0), "cuGraphInstantiate");
    Executable = {Ready, Cu.GraphExecDestroy};
  }

  /// Earlier runs keep their arguments.
  void update(std::vector<Launch> Next) {
    for (size_t Index = 0; Index < Next.size(); ++Index) {
      if (Next[Index].isLike(Launches[Index]))
        continue;
      KernelNode Node = Next[Index].asNode();
      check(Cu.GraphExecKernelNodeSetParams(Executable.get(), Nodes[Index],
                                            &Node),
            "cuGraphExecKernelNodeSetParams", Next[Index].Name);
      Launches[Index] = std::move(Next[Index]);
    }
  }

  void run(CUstream On) const {
    check(Cu.GraphLaunch(Executable.get(), On), "cuGraphLaunch");
  }

private:
  std::vector<Launch> Launches;
  std::shared_ptr<OpaqueGraph> Shape;
  std::vector<CUgraphNode> Nodes;
  std::shared_ptr<OpaqueExecutable> Executable;
};

void Chain::add(Launch Next, CUstream On) {
  if (++Length <= DirectLaunches)
    return Next.run(On);
  Piece.push_back(std::move(Next));
  if (Piece.size() == PieceLength)
    runPiece(On);
}

void Chain::end(CUstream On) {
  Length = 0;
  for (const Launch &Each : std::exchange(Piece, {}))
    Each.run(On);
}

void Chain::runPiece(CUstream On) {
  std::vector<Launch> Launches = std::exchange(Piece, {});
  std::vector<CUfunction> Functions(Launches.size());
  std::ranges::transform(Launches, Functions.begin(),
                         [](const Launch &Each) { return Each.Code.Function; });
  std::shared_ptr<Graph> *Known = Graphs.find(Functions);
  if (!Known) {
    Graphs.add(Functions, nullptr);
    for (const Launch &Each : Launches)
      Each.run(On);
    return;
  }
  if (*Known)
    (*Known)->update(std::move(Launches));
  else
    *Known = std::make_shared<Graph>(std::move(Launches));
  (*Known)->run(On);
}

} // namespace accc::runtime::cuda
