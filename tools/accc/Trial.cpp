//===- Trial.cpp - Planning a loop as if it had a directive ---------------===//

#include "Trial.h"

#include "Pipeline.h"

#include "IR/Intrinsics.h"
#include "IR/Walk.h"

namespace accc::tool {

/// What only refused code or later statements use would be dropped as dead, and
/// the summary would miss the reads behind it.
static void keepReads(ir::Body &List) {
  ir::Body Kept;
  for (ir::Stmt &S : List) {
    ir::Effect Reads = {ir::Intrinsic::Reads};
    for (ir::ExprRef *E : ir::exprsOf(S))
      if (*E != ir::placeWrittenBy(S))
        ir::forEachNode(*E, [&](const ir::ExprRef &Node) {
          if (Node->Kind == ir::Op::Load && Node->Ty != ir::Type::Ptr)
            Reads.Args.push_back(Node);
        });
    for (ir::Body *Inner : ir::bodiesOf(S))
      keepReads(*Inner);
    if (!Reads.Args.empty())
      Kept.push_back({std::move(Reads), S.Where});
    Kept.push_back(std::move(S));
  }
  List = std::move(Kept);
}

Trial tryRegion(const frontend::Unit &U, const frontend::TentativeRegion &Tried,
                const Options &Opts) {
  auto Lower = [&] {
    ir::Region R = frontend::lowerSite(U, Tried.Where);
    // Of a row of statements, all that counts is the summary of its arrays.
    if (Tried.End || ir::contains<ir::Obstacle>(R.Stmts))
      keepReads(R.Stmts);
    return R;
  };
  CompiledRegion Region = compileRegion(
      Lower, frontend::locate(U, Tried.Where.What.Pragma.Where), "", Opts);
  return {Tried, std::move(Region.Report), std::move(Region.Summary)};
}

} // namespace accc::tool
