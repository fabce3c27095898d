//===- BlockBins.h - Updates that collide, on a CPU -------------*- C++ -*-===//
//
//   h[k] += x;    =>    if (k < window) own[block][k] += x;
//                       else atomically h[k] += x;
//
// Atomics on a few hot bins are many times slower than one core. So each block
// has its own copy of the array's start, as much of it as the work repays, and
// a second kernel adds the copies up in order.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_BLOCKBINS_H
#define ACCC_SCHEDULE_KERNELS_BLOCKBINS_H

#include "Schedule/Kernels/ProgramWriter.h"

namespace accc::schedule {

class BlockBins {
public:
  /// Changes the updates of \p List, which is block \p Block of \p Blocks.
  BlockBins(ProgramWriter &W, const Nest &N, ir::Body &List,
            const ir::ExprRef &Block, const ir::ExprRef &Blocks);

  void clear(Builder &Out) const;
  /// Launches the kernels that add the copies to their arrays.
  void merge() const;

private:
  struct Copies {
    const ir::Array *Original;
    const ir::Array *All;
    ir::Type Ty;
    analysis::Update Step;
    /// The elements of each, in a host variable.
    ir::ExprRef Window;
    /// Unused elements after each.
    int64_t Gap;
    bool HoldsAll;

    ir::ExprRef bin(const ir::ExprRef &Block, const ir::ExprRef &Index) const {
      return element(All, Ty, Block * (Window + Gap) + Index);
    }
  };

  std::optional<Copies> makeCopies(const ir::Array *Memory,
                                   analysis::Update Step, ir::Stmts List);
  ir::ExprRef windowFor(const ir::Array *Memory, int64_t ElementBytes);
  ir::Body update(const Copies &Own, const ir::Stmt &S) const;

  ProgramWriter &W;
  const Nest &N;
  ir::ExprRef Block, Blocks;
  std::vector<Copies> Arrays;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_BLOCKBINS_H
