//===- Replay.cpp - Checking each access of a region ----------------------===//

#include "Verify/Replay.h"
#include "Data/Environment.h"
#include "Watch/HostCopyWatch.h"

#include <bit>
#include <cstring>

namespace accc::runtime {

namespace {

/// For all runs of one construct.
constexpr Int FullAllowance = 8'000'000;
constexpr Int LargestOwnArray = 256 * MiB;

struct Allowances {
  std::mutex Mutex;
  std::unordered_map<const accc_plan *, Int> Spent;
};

Allowances &allowances() {
  static Allowances &Instance = *new Allowances;
  return Instance;
}

bool hostHasChangedData(const PresentTable &Table) {
  return std::ranges::any_of(Table.allOnHost(), [](const Mapping *Each) {
    return Each->Watch && Each->Watch->firstChange(Each->Core);
  });
}

/// Whether nothing can have written the device's copy.
bool isBlank(const Mapping &Data, const PresentTable &Table) {
  return !Data.Defined && !Data.DeviceAddress && !Data.UserMapped &&
         !Data.isOnHost() && !Table.IsSharedWithUser;
}

} // namespace

Replay::Replay(const accc_plan &Plan, Queue *On, const Items &Clauses,
               const Location &Where)
    : Plan(Plan), On(On), Clauses(Clauses), Where(Where),
      Allowance(FullAllowance) {
  // Only a replay can tell whether a region reads what the host has changed.
  if (On && hostHasChangedData(tableOf(*On)))
    return;
  std::lock_guard Lock(allowances().Mutex);
  Allowance -= allowances().Spent[&Plan];
}

Replay::~Replay() {
  std::lock_guard Lock(allowances().Mutex);
  allowances().Spent[&Plan] = FullAllowance - Allowance;
}

bool Replay::step(int Depth, bool IsFirst, int Line) {
  --Allowance;
  if (Depth > 0) {
    Loops.resize(Depth);
    Loops.back() = {IsFirst ? Now + 1 : Loops.back().Start, Now + 1, Line};
    ++Now;
  }
  return !isOver();
}

void Replay::Page::mark(Span Part, unsigned Flags) {
  Part = Part.clip(Bytes);
  for (Int Address = Part.Begin; Address < Part.End; ++Address)
    States[Address - Bytes.Begin] |= Flags;
}

void Replay::applyClauses(Page &New) const {
  Span Bytes = New.Bytes;
  for (const Item &Clause : Clauses) {
    if (!Clause.namesData() || !Clause.isBounded())
      continue;
    New.mark(Clause.whole(), Covered);
    auto Any = [&](auto Holds) {
      return std::ranges::any_of(Clauses, [&](const Item &Other) {
        return Other.Core.overlaps(Clause.Core) && Holds(Other);
      });
    };
    if (!Clause.creates() || !Clause.Home.expired() ||
        !Clause.Core.overlaps(Bytes))
      continue;
    if (!Any([](const Item &Other) {
          return Other.copiesIn() || Other.Flags & ACCC_ZERO ||
                 (Other.Flags & ACCC_INCLUSIVE && Other.copiesOut());
        }))
      New.mark(Clause.Core, Undefined);
    if (Clause.copiesIn() && !Any(std::mem_fn(&Item::copiesOut)))
      New.mark(Clause.Core, NotReturned);
    if (Span Part = Clause.Core.clip(Bytes); Clause.Flags & ACCC_ZERO)
      std::memset(&New.Values[Part.Begin - Bytes.Begin], 0, Part.size());
  }
}

void Replay::applyMappings(Page &New) const {
  Span Bytes = New.Bytes;
  const PresentTable &Table = tableOf(*On);
  // A buffer of the device may lie in the same page as the host's data.
  std::vector<Mapping *> Homes = Table.overlappingOnHost(Bytes);
  if (Mapping *Before = Table.findTail(Bytes.Begin))
    Homes.push_back(Before);
  for (Mapping *Home : Homes) {
    New.mark(Home->whole(), Covered);
    Span Part = Home->Core.clip(Bytes);
    if (Part.empty() || Home->isOnHost())
      continue;
    Home->load(*On, Part, &New.Values[Part.Begin - Bytes.Begin],
               {Where, Home->Name.c_str()});
    if (isBlank(*Home, Table))
      New.mark(Part, Undefined);
    // The user may have sent the change by other means than an update.
    while (Int Changed = Home->Watch ? Home->Watch->firstChange(Part) : 0) {
      if (*toPointer(Changed) != New.Values[Changed - Bytes.Begin])
        New.mark(Span::at(Changed, 1), ChangedOnHost);
      Part.Begin = Changed + 1;
    }
  }
}

Replay::Page &Replay::pageOf(Int Address) {
  Int Begin = alignDown(Address, PageBytes);
  auto [Entry, IsNew] = Pages.try_emplace(Begin);
  if (IsNew) {
    Page &New = Entry->second;
    New.Bytes = Span::at(Begin, PageBytes);
    std::memcpy(New.Values.data(), toPointer(Begin), PageBytes);
    applyClauses(New);
    if (On)
      applyMappings(New);
    // This bounds the memory that scattered accesses take.
    Allowance -= PageBytes / 16;
  }
  return Entry->second;
}

bool Replay::isBounded(const Access &At) {
  auto [Entry, IsNew] = Bounded.try_emplace(At.Base);
  if (!IsNew)
    return Entry->second;
  const PresentTable *Table = On ? &tableOf(*On) : nullptr;
  IsAbandoned |= !At.Base || (Table && (Table->findOnDevice(At.Base) ||
                                        Table->findOnDevice(At.address())));
  return Entry->second =
             (Table && !Table->withBase(At.Base).empty()) ||
             std::ranges::any_of(Clauses, [&](const Item &Clause) {
               return Clause.Base == At.Base && Clause.statesRange();
             });
}

bool Replay::admit(const Access &At) {
  --Allowance;
  if (Found || IsAbandoned)
    return false;
  if (At.Array < 0) {
    IsAbandoned = At.Offset < 0 || At.Offset > LargestOwnArray;
    return !IsAbandoned;
  }
  Int Address = At.address();
  auto IsCovered = [&] {
    if (auto Known = Pages.find(alignDown(Address, PageBytes));
        Known != Pages.end())
      return (Known->second.States[Address % PageBytes] & Covered) != 0;
    // A page that no clause reaches may not be readable.
    return (On && tableOf(*On).findHolder(Address)) ||
           std::ranges::any_of(Clauses, [&](const Item &Clause) {
             return Clause.whole().contains(Address);
           });
  };
  if (isBounded(At) && !IsAbandoned && !IsCovered())
    Found = {At, "the region touches ",
             concat(" at line ", At.Line,
                    ", which is outside the range in its data clause")};
  return !Found && !IsAbandoned;
}

char *Replay::ownBytes(const Access &At) {
  size_t Index = -1 - At.Array;
  OwnArrays.resize(std::max(OwnArrays.size(), Index + 1));
  std::string &Bytes = OwnArrays[Index];
  Bytes.resize(std::max<size_t>(Bytes.size(), At.Offset + At.Bytes));
  return &Bytes[At.Offset];
}

unsigned Replay::exchange(const Access &At, Int &Value, bool Writes) {
  char *Bytes = reinterpret_cast<char *>(&Value);
  unsigned States = 0;
  Page *Holder = nullptr;
  for (Int Address = At.address(); Address < At.address() + At.Bytes;
       ++Address, ++Bytes) {
    Int Index = Address % PageBytes;
    if (!Holder || Index == 0)
      Holder = &pageOf(Address);
    States |= Holder->States[Index];
    if (!Writes) {
      *Bytes = Holder->Values[Index];
      continue;
    }
    std::swap(*Bytes, Holder->Values[Index]);
    Holder->States[Index] &= Covered;
  }
  return States;
}

const Replay::Loop *Replay::crossedSince(Time When, int Depth) const {
  for (const Loop &Each : std::span(Loops).first(Depth))
    if (Each.Start <= When && When < Each.IterationStart)
      return &Each;
  return nullptr;
}

void Replay::checkOrder(const Access &At, bool Writes) {
  if (At.Depth == 0 || Found)
    return;
  std::vector<History> &All =
      pageOf(At.address()).Histories[std::countr_zero(unsigned(At.Bytes))];
  All.resize(PageBytes / At.Bytes);
  History &Past = All[At.address() % PageBytes / At.Bytes];
  const Loop *AfterWrite = crossedSince(Past.Written.When, At.Depth);
  const Loop *AfterRead = crossedSince(Past.Read.When, At.Depth);
  if (const Loop *Crossed = AfterWrite ? AfterWrite
                            : Writes   ? AfterRead
                                       : nullptr) {
    std::string TheLoop = concat("the loop at line ", Crossed->Line);
    Found = {At, "",
             concat(AfterWrite ? " is written at line " : " is read at line ",
                    (AfterWrite ? Past.Written : Past.Read).Line,
                    Writes ? ", and written" : ", and read", " at line ",
                    At.Line, " in a later iteration; ", TheLoop,
                    " is not independent"),
             concat(" is updated at line ", At.Line,
                    " by several iterations of ", TheLoop,
                    ", which is not independent without a `reduction` or an "
                    "`atomic`")};
  }
  // A read of an earlier iteration is kept, for a write to meet.
  if (Writes || !AfterRead)
    (Writes ? Past.Written : Past.Read) = {Now, At.Line};
}

Int Replay::load(const Access &At) {
  Int Value = 0;
  if (!admit(At))
    return 0;
  if (At.Array < 0) {
    std::memcpy(&Value, ownBytes(At), At.Bytes);
    return Value;
  }
  unsigned States = exchange(At, Value, false);
  if (States & (Undefined | ChangedOnHost))
    Found = {At, "the region reads ",
             concat(" at line ", At.Line,
                    States & Undefined ? NeverSent : ChangedSince)};
  checkOrder(At, false);
  return Value;
}

void Replay::store(const Access &At, Int Value) {
  if (Found && !Found->IfUpdated.empty() && At.Array >= 0 &&
      Found->At.address() == At.address())
    Found->After = Found->IfUpdated;
  if (!admit(At))
    return;
  if (At.Array < 0) {
    std::memcpy(ownBytes(At), &Value, At.Bytes);
    return;
  }
  Int Old = Value;
  unsigned States = exchange(At, Old, true);
  // Iterations may well set one flag to one value.
  if (Old == Value)
    return;
  if (States & NotReturned && !Dropped)
    Dropped = {At, "the region writes ",
               concat(" at line ", At.Line,
                      ", but its `copyin` clause does not bring it back")};
  checkOrder(At, true);
}

void Replay::readScalar(const char *Name, Span Bytes) const {
  Mapping *Home = On ? tableOf(*On).findOnHost(Bytes.Begin) : nullptr;
  if (!Home || !Home->Watch || Home->isOnHost() ||
      !Home->Core.contains(Bytes) || !Home->Watch->firstChange(Bytes))
    return;
  std::string OnHost(toPointer(Bytes.Begin), Bytes.size()), OnDevice = OnHost;
  Home->load(*On, Bytes, OnDevice.data(), {Where, Name});
  if (OnDevice != OnHost)
    stop(Where,
         concat("ACCC_VERIFY: the region reads ", quote(Name), ChangedSince));
}

void Replay::report(std::span<const accc_array> Arrays) const {
  auto TextOf = [&](const Finding &Each) {
    const accc_array &Array = Arrays[Each.At.Array];
    ArrayAccess Data = {
        .Name = Array.name,
        .Address = Each.At.Base,
        .Read = Span{Array.read_begin, Array.read_end}.shifted(Each.At.Base),
        .Write = Span{Array.write_begin, Array.write_end}.shifted(Each.At.Base),
        .Flags = Array.flags,
        .ElementBytes = Array.element_bytes};
    return concat("ACCC_VERIFY: ", Each.Before,
                  nameElement(Data, Each.At.address()), Each.After);
  };
  if (Found)
    stop(Where, TextOf(*Found));
  if (Dropped)
    warn(Where, TextOf(*Dropped));
}

} // namespace accc::runtime
