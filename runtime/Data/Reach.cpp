//===- Reach.cpp - The data that a table of pointers leads to -------------===//

#include "Data/Reach.h"
#include "Data/Environment.h"
#include "Data/Pointers.h"

#include <set>

namespace accc::runtime {

std::shared_ptr<const Reach> reachOf(const PresentTable &Table, Mapping &Holder,
                                     Span Slots) {
  if (Holder.Reached && Holder.Reached->isFor(Slots, Table.PointerVersion))
    return Holder.Reached;
  Reach Found = {Slots, Table.PointerVersion};
  std::set<Int> Seen;
  std::vector<std::pair<const Mapping *, Span>> Pending = {{&Holder, Slots}};
  while (!Pending.empty()) {
    auto [Next, Bytes] = Pending.back();
    Pending.pop_back();
    Found.HasHostPointers |= Next->HasHostPointers;
    for (const auto &[Slot, Pointer] : Next->attachmentsIn(Bytes)) {
      const Mapping *Target = Table.findTarget(Pointer.HostValue);
      if (!Target)
        continue;
      Found.IsNested |= !Target->Attached.empty();
      if (Seen.insert(Target->Serial).second)
        Pending.emplace_back(Target, Target->whole());
      else
        Found.Repeats = true;
    }
  }
  Found.Serials.assign(Seen.begin(), Seen.end());
  return Holder.Reached = std::make_shared<Reach>(std::move(Found));
}

/// Adds the data that \p Slots of \p Holder lead to, through \p Depth more
/// tables. Each word that could be an address is taken for one.
static void readTargets(Mapping &Holder, Span Slots, int Depth, Queue &On,
                        const Origin &For, std::set<Int> &Seen, bool &Repeats) {
  std::vector<Int> Words;
  for (Span Piece : piecesOf(slotsIn(Slots), StagedBytes)) {
    Words.resize(Piece.size() / PointerBytes);
    Holder.read(On, Piece, reinterpret_cast<char *>(Words.data()), false, For);
    for (Int Word : Words) {
      Mapping *Target = tableOf(On).find(Word);
      if (Target && !Seen.insert(serialOf(*Target)).second)
        Repeats = true;
      else if (Target && Depth > 0)
        readTargets(*Target, Target->Core, Depth - 1, On, For, Seen, Repeats);
    }
  }
}

std::shared_ptr<const Reach> readReach(Mapping &Holder, Span Slots, int Depth,
                                       Queue &On, const Origin &For) {
  // Its version says nothing of the tables that it leads to.
  if (Depth == 0 && Holder.Reached &&
      Holder.Reached->isFor(Slots, Holder.Version))
    return Holder.Reached;
  Reach Found = {Slots, Holder.Version};
  std::set<Int> Seen;
  readTargets(Holder, Slots, Depth, On, For, Seen, Found.Repeats);
  Found.Serials.assign(Seen.begin(), Seen.end());
  return Holder.Reached = std::make_shared<Reach>(std::move(Found));
}

} // namespace accc::runtime
