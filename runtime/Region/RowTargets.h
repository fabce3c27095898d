//===- RowTargets.h - Tables of pointers, with no inspector -----*- C++ -*-===//
//
// A row lies in the allocation that its pointer leads to. So where the rows of
// a table lie in few allocations, those count as the region's arrays, and
// kernels check each access against them. A written row ends where the next
// begins. The table is scanned, and sent, again only when it has changed.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_ROWTARGETS_H
#define ACCC_RUNTIME_REGION_ROWTARGETS_H

#include "Region/Execution.h"
#include "Region/Uses.h"

namespace accc::runtime {

class RowTargets {
public:
  explicit RowTargets(Execution &Run) : Run(Run) {}

  /// Whether it is worth trying, before the table is known.
  bool mayServe(bool MayKeep) const;
  /// Appends to \p Found the allocations of the \p Rows, whose pointers are in
  /// \p Table. Returns false if an inspector has to find them.
  bool find(std::span<const accc_array> Arrays, int Rows, const Use &Table,
            std::vector<Use> &Found);
  void forget() { Tables.clear(); }
  /// Once the \p Targets of one array of rows have their places.
  void bind(std::span<accc_array> Arrays, std::span<const Use> Targets);

private:
  Execution &Run;
  /// By the index of the rows.
  std::map<int, std::shared_ptr<ScannedTable>> Tables;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_ROWTARGETS_H
