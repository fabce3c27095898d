//===- Findings.h - What a construct's inspectors have found ----*- C++ -*-===//
//
// Nothing here is taken on trust: a later run checks that it still holds.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_FINDINGS_H
#define ACCC_RUNTIME_REGION_FINDINGS_H

#include "Support/RecentList.h"

#include <memory>
#include <mutex>
#include <variant>

namespace accc::runtime {

struct TableRooms;

struct Findings {
  struct Range {
    Span Bytes;
    /// A kernel has missed since, in this array or another.
    bool IsInDoubt = false;
  };

  /// The memory that links have led to.
  struct Reach {
    std::vector<Span> Pages;
    /// The parts that are needed even if they are on a device.
    std::vector<Span> Blocks;
  };

  /// For kernels that work in place, and for those that have a mirror.
  Reach Linked[2];
  /// By the array's address.
  RecentList<Int, Range, 256> Ranges;
  /// By the index of the rows, and the address of their table.
  RecentList<std::pair<int, Int>, std::shared_ptr<const TableRooms>, 64> Rooms;
  /// The serials of rooms that have no conflict.
  RecentList<std::pair<Int, Int>, std::monostate, 256> RoomsApart;
};

class SharedFindings {
public:
  /// Calls \p Visit unless another thread has them. It does not wait, since a
  /// child of fork may find them locked for good.
  template <typename Function> void use(Function Visit) {
    if (std::unique_lock Lock(Mutex, std::try_to_lock); Lock)
      Visit(All);
  }

private:
  std::mutex Mutex;
  Findings All;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_FINDINGS_H
