//===- Splitter.h - Regions for the loops among host statements -*- C++ -*-===//
//
// See Frontend/ImpliedRegions.h. Each loop is compiled as if it had a
// directive, and is kept if it is parallel and may have enough work.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_TOOL_SPLITTER_H
#define ACCC_TOOL_SPLITTER_H

#include "Pipeline.h"

#include "Frontend/ImpliedRegions.h"
#include "Normalize/Normalize.h"

namespace accc::tool {

/// Why a loop that waited for the link is no region after all.
std::vector<ir::Remark> explainLeftLoop(const CompiledRegion &Loop);

class Splitter {
public:
  /// Compiles a site as the next of the file's regions.
  using Compiler = llvm::function_ref<CompiledRegion(
      const frontend::Site &, bool IsLookalike, norm::RareObstacles)>;

  Splitter(const frontend::Unit &U, std::vector<CompiledRegion> &Regions,
           Compiler Compile)
      : U(U), Regions(Regions), Compile(Compile) {}

  /// Splits the last of the regions, if it has an obstacle and loops that gain
  /// from that. Appends those of its implied regions that are new. A region
  /// that leaves branches to the host gets them too, for the host's run.
  void splitLast();

private:
  struct Outcome {
    bool IsRegion;
    ir::Location Begin, End;
    /// What the split region's report says of the loop.
    std::vector<ir::Remark> Remarks;
    bool HasRareBranches = false;
    /// The link may make it one.
    bool Waits = false;
    /// Into Regions, if it is one or waits.
    size_t Index = 0;

    bool spans(const ir::Location &Where) const;
  };

  Outcome tryLoop(const frontend::Site &Loop, const ir::Location &Split,
                  norm::RareObstacles Rare);
  void noteStandIn(const Outcome &Loop, bool IsNew,
                   llvm::ArrayRef<Outcome> Earlier, size_t Whole);
  static void explain(report::RegionReport &Split,
                      llvm::ArrayRef<Outcome> Loops);

  const frontend::Unit &U;
  std::vector<CompiledRegion> &Regions;
  Compiler Compile;
  std::optional<frontend::Callees> Calls;
  /// Several regions may call one function.
  std::map<std::pair<const clang::FunctionDecl *, const clang::Stmt *>, Outcome>
      Tried;
};

} // namespace accc::tool

#endif // ACCC_TOOL_SPLITTER_H
