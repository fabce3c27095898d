//===- Footprints.cpp - Where a region's arrays are -----------------------===//

#include "Region/Footprints.h"
#include "Data/Tails.h"
#include "Managed/HeapBlocks.h"
#include "Support/HostMemory.h"

namespace accc::runtime {

namespace {

/// An array this small may be a scalar that kernels update in memory.
constexpr Int LargestScalar = 16;

bool isUnknown(const Use &Data) { return Data.Flags & ACCC_UNKNOWN; }
bool isSure(const Use &Data) { return !Data.isUnsure() && !isUnknown(Data); }

bool isExact(const Use &Data) {
  return isSure(Data) && !(Data.Flags & ACCC_LOOSE);
}

/// Whether the region is sure to write beyond \p Home.
bool overruns(const Use &Data, const Mapping &Home) {
  return Data.Flags & ACCC_OVERWRITTEN && !Home.IsDoubtful &&
         !Home.whole().contains(Data.Write);
}

void clipTo(Use &Data, Span Bounds) {
  for (Span *Range : {&Data.Read, &Data.Write})
    if (!Range->empty())
      *Range = isUnknown(Data) ? Bounds : Range->clip(Bounds);
  if (isUnknown(Data))
    Data.Flags &= ~(ACCC_OVERWRITTEN | ACCC_GAPLESS);
  Data.Flags &= ~(ACCC_UNKNOWN | ACCC_UNSURE);
}

/// Whether \p Clause is about the array \p Data, and not one beside it.
bool names(const Item &Clause, const Use &Data) {
  if (!Clause.namesData())
    return false;
  if (!Clause.isBounded())
    return Clause.Base == Data.Address;
  if (isSure(Data))
    return Clause.Core.overlaps(Data.hull()) ||
           (Clause.Base == Data.Address &&
            Clause.whole().overlaps(Data.hull()));
  return (Clause.Base == Data.Address || Clause.Core.contains(Data.Address)) &&
         (isUnknown(Data) || Clause.whole().overlaps(Data.hull()));
}

/// A construct's clauses may hold a million rows, so rows are not looked for.
std::vector<const Item *> clausesOn(const Use &Data, const Items &Clauses) {
  constexpr size_t MostClausesForRows = 64;
  std::vector<const Item *> Found;
  if (Data.isRow() && Clauses.size() > MostClausesForRows)
    return Found;
  for (const Item &Clause : Clauses)
    if (names(Clause, Data))
      Found.push_back(&Clause);
  // A pointer that is offset from its array may point into another.
  auto IsOwn = [&](const Item *Each) { return Each->Base == Data.Address; };
  if (!isSure(Data) && std::ranges::any_of(Found, IsOwn))
    std::erase_if(Found, std::not_fn(IsOwn));
  return Found;
}

/// An upper bound may cover other arrays' mappings, so the pointer decides.
std::vector<Mapping *> guessMappings(const Use &Data,
                                     const PresentTable &Table) {
  auto Misses = [&](const Mapping *Each) {
    return !Each || (!isUnknown(Data) && !Each->whole().overlaps(Data.hull()));
  };
  std::vector<Mapping *> Found = Table.withBase(Data.Address);
  std::erase_if(Found, Misses);
  if (!Found.empty())
    return Found;
  if (Mapping *Holder = Table.find(Data.Address); !Misses(Holder))
    return {Holder};
  // A pointer to the end of a device array, or one before its start.
  Span Hull = Data.hull();
  Mapping *Near = isUnknown(Data) ? Table.findOnDevice(Data.Address - 1)
                                  : Table.find(Hull.Begin + Hull.size() / 2);
  if (Near && (Near->InDeviceSpace || Hull.size() <= 2 * Near->Core.size()))
    return {Near};
  return {};
}

/// Whether the upper bound \p Data may as well be of a short array that lies
/// beside \p Near, as of a pointer that is offset from it.
bool mayBeBeside(const Use &Data, const Mapping &Near) {
  if (!Data.isUnsure() || isUnknown(Data) || Near.InDeviceSpace ||
      Near.Base == Data.Address || Near.Core.contains(Data.Address))
    return false;
  Span Outside = Data.Address < Near.Core.Begin
                     ? Data.hull().below(Near.whole())
                     : Data.hull().above(Near.whole());
  return Outside.size() > Data.ElementBytes;
}

std::vector<Mapping *> mappingsOf(const Use &Data, const PresentTable &Table) {
  if (!isSure(Data))
    return guessMappings(Data, Table);
  std::vector<Mapping *> Found = Table.overlapping(Data.hull());
  if (!Found.empty())
    return Found;
  if (Mapping *Before = findOwnHolder(Table, Data.hull().Begin, Data.Address))
    Found.push_back(Before);
  return Found;
}

void settleIn(Use &Data, Mapping &Home, const Surroundings &Around) {
  if (isSure(Data)) {
    if (overruns(Data, Home))
      stopPartlyPresent(Data.Name, Data.Write, Home, Around.Where);
    if (Data.hull().overlaps({Home.Core.End, Home.End}))
      confirmTail(*Around.Table, Home, Data.hull().End);
  }
  clipTo(Data, Home.whole());
  Data.Home = &Home;
  Data.At = Home.placeOf(Data.Address);
}

/// Returns whether any of \p Data is resident.
bool locateResident(Use &Data, const std::vector<const Item *> &Clauses,
                    const Surroundings &Around) {
  for (const Item *Clause : Clauses) {
    MappingRef Home = Clause->Home.lock();
    auto IsElsewhere = [&](const Item *Other) {
      return !Other->Home.expired() && Other->Home.lock() != Home;
    };
    if (Home && Clause->Base == Data.Address &&
        ((isUnknown(Data) ? std::ranges::none_of(Clauses, IsElsewhere)
                          : Home->whole().contains(Data.hull())) ||
         (Clauses.size() == 1 && !isExact(Data)))) {
      settleIn(Data, *Home, Around);
      return true;
    }
  }
  auto BoundsIt = [&](const Item *Clause) {
    return Clause->Home.expired() && Clause->statesRange();
  };
  if (!isSure(Data) && std::ranges::any_of(Clauses, BoundsIt))
    return false;
  if (Mapping *Holder = Around.Table->find(Data.hull().Begin);
      Holder && isSure(Data) && Holder->Core.contains(Data.hull())) {
    settleIn(Data, *Holder, Around);
    return true;
  }
  std::vector<Mapping *> Found = mappingsOf(Data, *Around.Table);
  if (Found.empty())
    return false;
  Mapping &First = *Found.front();
  if (mayBeBeside(Data, First)) {
    // With one copy of the data, it does not matter which.
    Data.Flags |= First.isOnHost() ? 0 : ACCC_UNKNOWN;
    return false;
  }
  bool Fits = !isSure(Data) || First.whole().contains(Data.hull()) ||
              overruns(Data, First) ||
              (!isExact(Data) && First.Base == Data.Address);
  if (First.InDeviceSpace || (Found.size() == 1 && Fits)) {
    settleIn(Data, First, Around);
    return true;
  }
  if (!isSure(Data)) {
    Span Bounds;
    for (const Mapping *Each : Found)
      Bounds = Bounds.hull(Each->Core);
    clipTo(Data, Bounds);
    Found = Around.Table->overlapping(Data.hull());
  }
  Data.Parts = std::move(Found);
  return true;
}

/// Whether \p Clause is written for another of \p Uses, which \p Data aliases.
bool isForAlias(const Item &Clause, const Use &Data,
                std::span<const Use> Uses) {
  auto IsNamed = [&](const Use &Each) {
    return Clause.Name && Each.Name &&
           std::string_view(Clause.Name) == Each.Name;
  };
  return !Data.isRow() && !IsNamed(Data) && std::ranges::any_of(Uses, IsNamed);
}

bool covers(std::vector<Span> Parts, Span Bytes) {
  return subtract(Bytes, coalesce(std::move(Parts))).empty();
}

/// The construct's own clauses give bounds and directions; the footprint gives
/// the bytes.
void applyClauses(Use &Data, const std::vector<const Item *> &Clauses,
                  std::span<const Use> Uses) {
  Span Bounds;
  std::vector<Span> Named, CopiedOut;
  bool In = false, Out = false, Inclusive = false, HasTail = false;
  for (const Item *Clause : Clauses) {
    if (!Clause->creates())
      continue;
    if (Clause->isBounded()) {
      Bounds = Bounds.hull(Clause->whole());
      Named.push_back(Clause->whole());
      if (Clause->copiesOut() && !Clause->Rows)
        CopiedOut.push_back(Clause->whole());
    }
    In |= Clause->copiesIn();
    Out |= Clause->copiesOut();
    Inclusive |= Clause->Flags & ACCC_INCLUSIVE || !Clause->isBounded();
    HasTail |= Clause->End > Clause->Core.End || Clause->Doubtful;
  }
  bool IsOwn = std::ranges::all_of(
      Clauses, [&](const Item *Each) { return Each->Base == Data.Address; });
  if (!Bounds.empty() && (!isSure(Data) || (!isExact(Data) && IsOwn))) {
    clipTo(Data, Bounds);
    Data.Flags |= HasTail ? ACCC_UNSURE : 0;
    if (const Item &Only = *Clauses.front();
        Clauses.size() == 1 && !Only.Doubtful)
      Data.IsReadable =
          readableSequel({Only.Core.End, Only.End}).End == Only.End;
  }
  Data.moveFootprint();
  // Clauses that leave out some of the range are overruled.
  if (Bounds.empty() || !covers(Named, Data.hull()))
    return;
  // An array in no clause moves both ways.
  if (std::ranges::all_of(Clauses, [&](const Item *Each) {
        return isForAlias(*Each, Data, Uses);
      }))
    return;
  Data.IsCopiedOut = Out && covers(CopiedOut, Data.Write);
  if (!Out)
    Data.Returned = Data.Preserved = {};
  if (!In && !(Inclusive && Out) && Out == Data.IsCopiedOut)
    Data.Needed = Data.Preserved = {};
}

/// An upper bound may cover other data, which is resident. If it is the array's
/// after all, kernels are to miss it rather than see the host's stale copy.
void avoidResident(Use &Data, const PresentTable &Table) {
  Span Hull = Data.hull();
  if (std::ranges::all_of(Table.overlappingOnHost(Hull), &Mapping::isOnHost))
    return;
  clipTo(Data,
         Table.gapAround(std::clamp(Data.Address, Hull.Begin, Hull.End - 1)));
  Data.Flags |= ACCC_UNSURE;
  Data.IsBesideResident = true;
  Data.moveFootprint();
}

bool findBounds(Use &Data, const Surroundings &Around) {
  Data.At = {nullptr, Data.Address};
  if (Data.isFirstPrivate() && isSure(Data)) {
    Data.moveFootprint();
    return true;
  }
  std::vector<const Item *> Clauses = clausesOn(Data, Around.Clauses);
  if (Around.Table && locateResident(Data, Clauses, Around)) {
    Data.moveFootprint();
    return true;
  }
  if (Around.DefaultPresent && Clauses.empty() && !Data.isRow() &&
      isSure(Data) && Data.Write.size() > LargestScalar &&
      findHeapBlock(Data.Write.Begin).empty())
    stopAbsent(Data.Name, Data.Write, Around.Where);
  applyClauses(Data, Clauses, Around.Uses);
  if (isSure(Data))
    return true;
  // A pointer that is offset from its array may point into another block.
  if (Span Allocation = findHeapBlock(Data.Address);
      isUnknown(Data) ? !Allocation.empty()
                      : Allocation.overlaps(Data.hull())) {
    clipTo(Data, Allocation);
    Data.moveFootprint();
  }
  if (Around.Table && Clauses.empty() && Data.isUnsure() && !isUnknown(Data))
    avoidResident(Data, *Around.Table);
  return !isUnknown(Data);
}

/// Whether a clause, a mapping or a heap block is made for the array at
/// \p Address. One that only holds that address may be a neighbour's.
bool hasOwnBounds(Int Address, const Surroundings &Around) {
  auto IsOwn = [&](const Item &Clause) {
    return Clause.namesData() && Clause.Base == Address;
  };
  const PresentTable *Table = Around.Table;
  return (Table &&
          (!Table->withBase(Address).empty() || Table->findOnDevice(Address) ||
           Table->findOnDevice(Address - 1))) ||
         std::ranges::any_of(Around.Clauses, IsOwn) ||
         findHeapBlock(Address).Begin == Address;
}

} // namespace

bool Use::hasGaps() const {
  return !Returned.empty() &&
         (isUnsure() ||
          !(IsCopiedOut || Flags & (ACCC_OVERWRITTEN | ACCC_GAPLESS)));
}

void Use::moveFootprint() {
  bool Overwritten = Flags & ACCC_OVERWRITTEN && !isUnsure();
  Needed = Overwritten && Write.contains(Read) ? Span{} : Read;
  Preserved = Overwritten ? Span{} : Write;
  Returned = Write;
}

std::vector<Use> listUses(std::span<const accc_array> Arrays,
                          std::vector<RowTouch> Rows) {
  std::vector<Use> Uses;
  Uses.reserve(Arrays.size() + Rows.size());
  auto Add = [&](int Index, Int Address, Span Read, Span Write, Int Slot) {
    if (!Read.empty() || !Write.empty())
      Uses.push_back(
          {{Arrays[Index].name, Address, Read.shifted(Address),
            Write.shifted(Address), Arrays[Index].flags, Index, Slot,
            Arrays[Index].element_bytes, Arrays[Index].store_bytes}});
  };
  for (int Index = 0; const accc_array &Array : Arrays) {
    if (!(Array.flags & ACCC_ROWS))
      Add(Index, Array.address, {Array.read_begin, Array.read_end},
          {Array.write_begin, Array.write_end}, 0);
    ++Index;
  }
  for (Use &Each : Uses)
    Each.IsTable = std::ranges::any_of(Arrays, [&](const accc_array &Array) {
      return areRowsOf(Array, Each);
    });
  auto KeyOf = [](const RowTouch &Row) {
    return std::pair(Row.Array, Row.Slot);
  };
  std::ranges::sort(Rows, {}, KeyOf);
  for (auto Next = Rows.begin(); Next != Rows.end();) {
    RowTouch Row = *Next;
    for (++Next; Next != Rows.end() && KeyOf(*Next) == KeyOf(Row); ++Next)
      Row.Offsets = Row.Offsets.hull(Next->Offsets);
    const accc_array &Array = Arrays[Row.Array];
    Add(Row.Array, Row.Pointer,
        Array.read_begin < Array.read_end ? Row.Offsets : Span{},
        Array.write_begin < Array.write_end ? Row.Offsets : Span{}, Row.Slot);
  }
  // No kernel can touch an array through a null pointer.
  std::erase_if(Uses, [](const Use &Each) { return Each.Address == 0; });
  return Uses;
}

bool locate(Use &Data, const Surroundings &Around) {
  bool IsGuessed = Data.Flags & ACCC_GUESSED;
  // Reads are checked against one range, so all of it must be on the device.
  if (Data.Flags & (ACCC_GUESSED | ACCC_ROUNDED) && !Data.Read.empty())
    Data.Read = Data.hull();
  bool IsStated = isUnknown(Data) || IsGuessed;
  Span Read = Data.Read, Write = Data.Write;
  if (!findBounds(Data, Around))
    return false;
  bool IsCut = !Data.Read.contains(Read) || !Data.Write.contains(Write);
  if (!IsStated && !IsCut)
    return true;
  bool IsVouchedFor =
      IsGuessed ? Data.Home && Data.hull().contains(Data.Home->certain())
                : Data.isRow() || hasOwnBounds(Data.Address, Around);
  Data.Trust =
      IsVouchedFor && !Data.IsBesideResident && !(Data.Flags & ACCC_SPECULATED)
          ? Basis::Stated
          : Basis::Guessed;
  return true;
}

bool isBounded(Int Address, const Surroundings &Around) {
  Use Data = {{.Address = Address, .Flags = ACCC_UNKNOWN}};
  auto Bounds = [&](const Item &Clause) {
    return names(Clause, Data) && Clause.statesRange();
  };
  if (Address && Around.HasMissed && !hasOwnBounds(Address, Around))
    return false;
  return !Address || std::ranges::any_of(Around.Clauses, Bounds) ||
         (Around.Table && !guessMappings(Data, *Around.Table).empty()) ||
         !findHeapBlock(Address).empty();
}

} // namespace accc::runtime
