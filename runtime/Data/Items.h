//===- Items.h - Data clauses as ranges of bytes ----------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_ITEMS_H
#define ACCC_RUNTIME_DATA_ITEMS_H

#include "Data/PresentTable.h"

namespace accc::runtime {

/// A contiguous part of what a clause names.
struct Item {
  const char *Name = nullptr;
  int Action = ACCC_COPY;
  unsigned Flags = 0;
  /// Without the tail that an inclusive range may have too many.
  Span Core;
  Int End = 0;
  /// Element 0.
  Int Base = 0;
  /// Where the pointer to Base is stored, or 0.
  Int Slot = 0;
  /// The core too may be more than was meant.
  bool Doubtful = false;
  /// The pointers of a[0:n][0:m], of which each side keeps its own.
  bool IsPointerTable = false;
  /// A range of no elements, which has only its Base.
  bool IsEmpty = false;
  Int ElementBytes = 1;
  /// What the clause names of it, if that is not all.
  std::shared_ptr<const SubBlock> Rows;
  /// The mapping that holds it, once that is known.
  std::weak_ptr<Mapping> Home;

  void setHome(Mapping *Holder) {
    Home = Holder ? Holder->shared_from_this() : nullptr;
  }

  Span core() const { return Core; }
  Span whole() const { return {Core.Begin, End}; }
  bool isBounded() const { return !(Flags & ACCC_UNBOUNDED); }
  bool isConstant() const { return Flags & ACCC_CONSTANT; }
  bool zeroes() const { return Flags & ACCC_ZERO && !IsPointerTable; }
  bool updates() const { return Action >= ACCC_UPDATE_HOST; }
  bool creates() const { return Action <= ACCC_CREATE && !IsEmpty; }
  /// Whether it states a range for data that is absent.
  bool statesRange() const { return creates() && isBounded(); }
  /// Whether it names data to hold, and not a pointer or a device address.
  bool namesData() const {
    return Action != ACCC_DEVICEPTR && Action != ACCC_ATTACH &&
           Action != ACCC_DETACH && !updates() && !IsEmpty;
  }
  bool attaches() const {
    return Slot && (namesData() || Action == ACCC_ATTACH);
  }
  bool copiesOut() const {
    return (Action == ACCC_COPY || Action == ACCC_COPYOUT) && !IsPointerTable &&
           !isConstant();
  }
  /// Whether what a device writes there never comes back to the host.
  bool dropsWrites() const { return creates() && !copiesOut(); }
  bool copiesIn() const {
    return Action == ACCC_COPY || Action == ACCC_COPYIN || IsPointerTable ||
           (Rows && copiesOut()) || (isConstant() && creates());
  }
};

using Items = std::vector<Item>;

/// Null pointers give no item. \p Table, which may be null, says how an
/// `update` reads its ranges.
Items itemsOf(const accc_directive &Directive, const PresentTable *Table);

/// Carries out the `zero` modifiers in the host's memory, for unmapped data.
void zeroAbsent(const Items &Clauses);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_ITEMS_H
