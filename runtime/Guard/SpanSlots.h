//===- SpanSlots.h - A set of ranges, with no lock --------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_GUARD_SPANSLOTS_H
#define ACCC_RUNTIME_GUARD_SPANSLOTS_H

#include "Support/Span.h"

#include <atomic>

namespace accc::runtime {

/// No range starts at 0. A reader is sure to see those whose adding has ended.
template <int Count> class SpanSlots {
public:
  static constexpr int None = -1;

  /// Returns the slot, from \p First on; or None if they are all taken.
  int add(Span Bytes, int First = 0) {
    for (int Index = First; Index < Count; ++Index) {
      Int Free = 0;
      if (!Slots[Index].Begin.compare_exchange_strong(Free, Bytes.Begin))
        continue;
      for (int Known = Used;
           Known <= Index && !Used.compare_exchange_weak(Known, Index + 1);) {
      }
      Slots[Index].End = Bytes.End;
      return Index;
    }
    return None;
  }

  void remove(int Index) {
    Slots[Index].End.store(0, std::memory_order_relaxed);
    Slots[Index].Begin.store(0, std::memory_order_release);
  }

  /// Calls \p Visit with each range and its slot.
  template <typename Function> void forEach(Function Visit) const {
    for (int Index = 0; Index < Used; ++Index) {
      Span Bytes = {Slots[Index].Begin, Slots[Index].End};
      if (Bytes.Begin && !Bytes.empty() && Slots[Index].Begin == Bytes.Begin)
        Visit(Bytes, Index);
    }
  }

  /// One that holds \p Address; or an empty one.
  Span find(Int Address) const {
    Span Found;
    forEach([&](Span Bytes, int) {
      if (Bytes.contains(Address))
        Found = Bytes;
    });
    return Found;
  }

private:
  struct Slot {
    std::atomic<Int> Begin = 0, End = 0;
  };

  Slot Slots[Count] = {};
  std::atomic<int> Used = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_GUARD_SPANSLOTS_H
