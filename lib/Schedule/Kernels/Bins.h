//===- Bins.h - Updates that collide ----------------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_KERNELS_BINS_H
#define ACCC_SCHEDULE_KERNELS_BINS_H

#include "Schedule/Kernels/ProgramWriter.h"

namespace accc::schedule {

/// `Place = Value` in one step.
ir::Body asAtomic(ir::Symbols &Names, const ir::ExprRef &Place,
                  const ir::ExprRef &Value, const ir::Location &Where);
/// A constant size that holds all that \p N updates of \p Memory, or 0.
int64_t reachOf(Planner &P, const Nest &N, const ir::Array *Memory);

/// On a GPU: turns the colliding updates of a nest into atomic ones. Each group
/// of \p Items work-items gets a copy of a small array, and adds it in at the
/// end.
class Bins {
public:
  Bins(ProgramWriter &W, const Nest &N, ir::Body &List, unsigned Items);

  bool empty() const { return Copies.empty(); }
  void clear(Builder &Out, const ir::ExprRef &Lane) const;
  void flush(Builder &Out, const ir::ExprRef &Lane) const;

private:
  struct Copy {
    const ir::Array *Original;
    const ir::Array *Own;
    ir::Type Ty;
    analysis::Update Step;
  };
  void forEachBin(Builder &Out, const Copy &C, const ir::ExprRef &Lane,
                  Builder::LoopBody Inside) const;

  std::vector<Copy> Copies;
  unsigned Items;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_BINS_H
