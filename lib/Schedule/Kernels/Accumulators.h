//===- Accumulators.h - Reductions across work-items ------------*- C++ -*-===//
//
// Each work-item reduces in the user's own variables. The first starts from the
// value before the loop, the others from the identity. A tree, in local memory
// or by shuffles, joins the work-items of a group, and the last group, or a
// second kernel, joins the groups. The order depends on the sizes alone, so
// results repeat bit for bit.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_ACCUMULATORS_H
#define ACCC_SCHEDULE_KERNELS_ACCUMULATORS_H

#include "Schedule/Kernels/ProgramWriter.h"
#include "Schedule/Loops/Shape.h"

namespace accc::schedule {

class Accumulators {
public:
  Accumulators(ir::Symbols &Names,
               llvm::ArrayRef<analysis::Reduction> Reductions,
               ir::Body Repair = {});

  /// Runs on the final values, before they go to their cells.
  ir::Body Repair;

  bool empty() const { return Vars.empty(); }
  llvm::ArrayRef<const ir::Var *> vars() const { return Vars; }

  void start(Builder &Out, const ir::ExprRef &IsFirst) const;
  /// Makes \p List note \p Order wherever it sets a rider.
  void stamp(ir::Body &List, const ir::ExprRef &Order) const;
  /// Leaves the group's result in every one of its \p Items work-items.
  void joinGroup(Builder &Out, const ir::ExprRef &Lane, unsigned Items) const;
  /// The same for each of the teams of a group, of which this is work-item \p
  /// Item.
  void joinTeams(Builder &Out, const ir::ExprRef &Item, const ir::ExprRef &Lane,
                 TeamShape Shape) const;

  /// Makes room for the results of \p Groups groups.
  void allocate(ProgramWriter &W, const ir::ExprRef &Groups);
  void storePartial(Builder &Out, const ir::ExprRef &Group) const;
  ir::ExprRef partialOf(const ir::Var *V, const ir::ExprRef &Group) const;
  void mergePartial(Builder &Out, const ir::ExprRef &Group) const;
  /// Joins the first \p Count partial results, at least one, in a group.
  void gather(Builder &Out, const ir::ExprRef &Count, unsigned Items,
              ir::ExprRef Lane = nullptr) const;
  /// Ends a GPU's kernel, whose \p Groups have stored their partial results.
  /// Where the device allows it, the last to end finishes the sums. Returns,
  /// for the host, whether that is so.
  ir::ExprRef finishInLast(ProgramWriter &W, Builder &Out,
                           const ir::ExprRef &Lane,
                           const ir::ExprRef &Groups) const;
  /// Launches the kernel that puts the final values in their cells.
  void finish(ProgramWriter &W, const ir::Location &Where,
              const ir::ExprRef &Groups, unsigned Items) const;

private:
  Accumulators() = default;
  void add(const analysis::Reduction &R, const ir::Var *Stamp);
  /// The parts that a group joins one after another.
  std::vector<Accumulators> turns() const;
  using Source = llvm::function_ref<ir::ExprRef(size_t)>;
  void merge(Builder &Out, Source Other) const;
  void joinByTree(Builder &Out, const ir::ExprRef &Item,
                  const ir::ExprRef &Lane, TeamShape Shape,
                  llvm::ArrayRef<const ir::Array *> Trees) const;
  void joinByShuffles(Builder &Out, const ir::ExprRef &Item,
                      const ir::ExprRef &Lane, int64_t Members,
                      llvm::ArrayRef<const ir::Array *> Trees) const;
  void reset(Builder &Out, const ir::ExprRef &Keeps) const;
  ir::ExprRef partial(size_t Index, const ir::ExprRef &Group) const;

  std::vector<analysis::Reduction> Reductions;
  /// For each reduction: its variable, its riders, and when they were set.
  std::vector<const ir::Var *> Vars;
  std::vector<const ir::Var *> Stamps;
  const ir::Array *Partials = nullptr;
};

/// Raises the integer at \p Counter by one, atomically. Returns what it was.
ir::ExprRef takeNumber(Builder &Out, const std::string &Name,
                       const ir::ExprRef &Counter);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_ACCUMULATORS_H
