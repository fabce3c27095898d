//===- Items.cpp - Data clauses as ranges of bytes ------------------------===//

#include "Data/Items.h"
#include "Data/Pointers.h"
#include "Heap/HeapBlocks.h"
#include "Support/HostMemory.h"

#include <span>
#include <utility>

namespace accc::runtime {

namespace {

using Ranges = std::span<const accc_range>;

/// The indices of one dimension. Last is in doubt if it is past SureLast.
struct Indices {
  Int First, SureLast, Last;
};

class Expander {
public:
  Expander(const accc_clause &Clause, bool Inclusive, Items &Result)
      : Clause(Clause), Inclusive(Inclusive), Result(Result) {}

  void expand() {
    Item Whole = {Clause.name, Clause.action,
                  Clause.flags & ~(ACCC_AS_MAPPED | ACCC_INCLUSIVE)};
    if (Inclusive)
      Whole.Flags |= ACCC_INCLUSIVE;
    Whole.Base = toAddress(Clause.base);
    Whole.Slot = toAddress(Clause.pointer);
    if (!Whole.namesData() && !Whole.updates()) {
      Result.push_back(Whole);
    } else if (Clause.rank > 0) {
      size_t Before = Result.size();
      addRanges(Whole, Whole.Base, Clause.bytes,
                {Clause.ranges, size_t(Clause.rank)});
      if (Result.size() == Before && Whole.Base && !Whole.updates())
        Result.push_back(
            {.Action = Whole.Action, .Base = Whole.Base, .IsEmpty = true});
    } else {
      if (Clause.bytes < 0)
        Whole.Flags |= ACCC_UNBOUNDED;
      Whole.Core = Span::at(Whole.Base, Whole.isBounded() ? Clause.bytes : 1);
      Whole.End = Whole.Core.End;
      add(Whole);
    }
  }

private:
  void add(const Item &Part) {
    if (Part.Base && !Part.Core.empty())
      Result.push_back(Part);
  }

  /// \p Bytes is the size of the array that is indexed, or -1.
  Indices indicesOf(const accc_range &Range, Int Bytes) const {
    bool Doubted = Inclusive && !Range.is_length;
    Int Last = Doubted ? Range.second : Range.first + Range.second - 1;
    Indices Result = {Range.first, Last - Doubted, Last};
    if (Bytes >= 0 && Range.stride > 0) {
      Int Limit = Bytes / Range.stride - 1;
      Result = {std::max<Int>(Range.first, 0), std::min(Result.SureLast, Limit),
                std::min(Last, Limit)};
    }
    return Result;
  }

  /// The hull of \p Dimensions, which index the array at \p Start.
  Item cover(Item Part, Int Start, Int WholeBytes, Ranges Dimensions) const {
    Int Bytes = WholeBytes;
    Part.ElementBytes = Dimensions.back().stride;
    Part.Core = Span::at(Start, Part.ElementBytes);
    Part.End = Part.Core.End;
    bool HasSeveral = false, HasGaps = false;
    for (const accc_range &Range : Dimensions) {
      auto [First, SureLast, Last] = indicesOf(Range, Bytes);
      if (Last < First)
        return {};
      HasGaps |= HasSeveral && (Last - First + 1) * Range.stride != Bytes;
      Part.Doubtful |= SureLast < First && &Range == &Dimensions.front();
      Part.Core.Begin += First * Range.stride;
      Part.Core.End += std::max(First, SureLast) * Range.stride;
      Part.End += Last * Range.stride;
      HasSeveral |= Last > First;
      Bytes = Range.stride;
    }
    if (HasGaps)
      Part.Rows = rowsOf(Dimensions, WholeBytes);
    return Part;
  }

  std::shared_ptr<SubBlock> rowsOf(Ranges Dimensions, Int Bytes) const {
    auto Rows = std::make_shared<SubBlock>();
    for (const accc_range &Range : Dimensions) {
      Indices Named = indicesOf(Range, std::exchange(Bytes, Range.stride));
      Rows->addDimension(Named.Last - Named.First + 1, Range.stride);
    }
    return Rows;
  }

  void addRanges(const Item &Part, Int Start, Int Bytes, Ranges Dimensions) {
    size_t Direct = 1;
    while (Direct < Dimensions.size() && !Dimensions[Direct - 1].holds_pointers)
      ++Direct;
    Item Hull = cover(Part, Start, Bytes, Dimensions.first(Direct));
    if (!Hull.Base)
      return;
    Hull.IsPointerTable = Direct < Dimensions.size();
    // An update must leave the gaps, and the pointers, as they are.
    bool ByRows = Hull.IsPointerTable || (Hull.Rows && Part.updates());
    if (!ByRows || !Part.updates())
      add(Hull);
    if (ByRows)
      addRows(Part, Start, Bytes, Dimensions);
  }

  void addRows(const Item &Part, Int Start, Int Bytes, Ranges Dimensions) {
    const accc_range &Range = Dimensions.front();
    auto [First, SureLast, Last] = indicesOf(Range, Bytes);
    Ranges Inner = Dimensions.subspan(1);
    for (Int Index = First; Index <= Last; ++Index) {
      Item Row = Part;
      Row.Doubtful |= Index > SureLast;
      Int Element = Start + Index * Range.stride;
      if (Range.holds_pointers)
        addTarget(Row, Element, Inner);
      else if (Inner.front().holds_pointers && Inner.size() > 1)
        addRows(Row, Element, Range.stride, Inner);
      else
        addRanges(Row, Element, Range.stride, Inner);
    }
  }

  void addTarget(Item Row, Int Slot, Ranges Dimensions) {
    if (Row.Doubtful && !Pages.holds(Span::at(Slot, PointerBytes)))
      return;
    Row.Base = pointerAt(Slot);
    Row.Slot = Slot;
    addRanges(Row, Row.Base, -1, Dimensions);
  }

  const accc_clause &Clause;
  bool Inclusive;
  Items &Result;
  ReadablePages Pages;
};

bool isInclusive(const accc_clause &Clause, const PresentTable *Table) {
  if (!(Clause.flags & ACCC_AS_MAPPED) || !Table || Clause.rank == 0)
    return Clause.flags & ACCC_INCLUSIVE;
  Int Base = toAddress(Clause.base);
  Int First = Base + Clause.ranges->first * Clause.ranges->stride;
  const Mapping *Home = Table->findHolder(First);
  if (!Home)
    Home = Table->findTarget(Base);

  return Home ? Home->Inclusive : Clause.flags & ACCC_INCLUSIVE;
}

/// Whether the element that the lengths of \p Clause would name is not one of
/// its array's.
bool endsAtIndex(const accc_clause &Clause, const PresentTable *Table) {
  Int Base = toAddress(Clause.base), Bytes = Clause.bytes;
  if (Span Block = findHeapBlock(Base); Bytes < 0 && !Block.empty())
    Bytes = Block.End - Base;
  // So is one that the directive which mapped the array took for a length.
  if (const Mapping *Home = Table ? Table->findHolder(Base) : nullptr;
      Home && Home->Inclusive && Clause.action >= ACCC_DELETE &&
      Home->Core.End == Base + Clause.ranges->second * Clause.ranges->stride)
    return true;
  for (const accc_range &Range : Ranges(Clause.ranges, Clause.rank)) {
    if (Bytes >= 0 && (Range.second + 1) * Range.stride > Bytes)
      return true;
    Bytes = Range.stride;
  }
  return false;
}

accc_clause elementOf(accc_clause Clause) {
  Int Address = toAddress(Clause.base);
  for (const accc_range &Range : Ranges(Clause.ranges, Clause.rank)) {
    Address += Range.second * Range.stride;
    Clause.bytes = Range.stride;
  }
  Clause.base = toPointer(Address);
  Clause.pointer = nullptr;
  Clause.rank = 0;
  return Clause;
}

} // namespace

void zeroAbsent(const Items &Clauses) {
  for (const Item &Clause : Clauses)
    if (Clause.zeroes() && Clause.Home.expired())
      std::ranges::fill_n(toPointer(Clause.Core.Begin), Clause.Core.size(), 0);
}

Items itemsOf(const accc_directive &Directive, const PresentTable *Table) {
  Items Result;
  Result.reserve(Directive.clause_count);
  for (const accc_clause &Clause :
       std::span(Directive.clauses, Directive.clause_count))
    if (Clause.flags & ACCC_MAY_BE_INDEX && !endsAtIndex(Clause, Table))
      Expander(elementOf(Clause), false, Result).expand();
    else
      Expander(Clause, isInclusive(Clause, Table), Result).expand();
  return Result;
}

} // namespace accc::runtime
