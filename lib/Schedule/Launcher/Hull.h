//===- Hull.h - A range that the host finds at launch -----------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_HULL_H
#define ACCC_SCHEDULE_LAUNCHER_HULL_H

#include "Analysis/Footprints.h"
#include "Schedule/Builder.h"

namespace accc::schedule {

/// Further than any offset.
constexpr int64_t Far = int64_t{1} << 60;

/// A range in two host variables, which starts empty and grows.
struct Hull {
  ir::ExprRef Begin = ir::i64(0), End = ir::i64(0);

  /// Starts as the hull of \p Ranges.
  void open(Builder &Out, const std::string &Name,
            llvm::ArrayRef<analysis::ByteRange> Ranges) {
    Begin = use(Out.variable(Name + "_begin", ir::i64(Far)));
    End = use(Out.variable(Name + "_end", ir::i64(-Far)));
    for (const analysis::ByteRange &R : Ranges)
      Out.when(R.Reached, [&] { Out.append(cover(R.Begin, R.End)); });
  }
  ir::Body cover(const ir::ExprRef &From, const ir::ExprRef &To) const {
    return {{ir::Assign{asVar(Begin), minOf(Begin, From)}},
            {ir::Assign{asVar(End), maxOf(End, To)}}};
  }
  ir::ExprRef contains(const Hull &Other) const {
    return either(le(Other.End, Other.Begin),
                  both(le(Begin, Other.Begin), le(Other.End, End)));
  }
  ir::Body clip(const ir::ExprRef &Bytes) const {
    if (!asVar(Begin))
      return {};
    return {{ir::Assign{asVar(Begin), maxOf(Begin, ir::i64(0))}},
            {ir::Assign{asVar(End), minOf(End, Bytes)}}};
  }
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_HULL_H
