//===- ForeignMemory.cpp - Device memory that others have made ------------===//

#include "Data/ForeignMemory.h"
#include "Data/Environment.h"
#include "Device/Fork.h"

namespace accc::runtime {

static bool mayHaveForeignMemory(Device *Target) {
  return Target && Target->driver().sharesAddresses() && !isForked() &&
         !HiddenData::isInForce();
}

ForeignMemory::ForeignMemory(Device *Target, const accc_directive &Directive)
    : Target(Target) {
  if (mayHaveForeignMemory(Target))
    for (const accc_clause &Clause :
         std::span(Directive.clauses, Directive.clause_count))
      if (Clause.action == ACCC_DEVICEPTR || Clause.action == ACCC_PRESENT)
        add(toAddress(Clause.base));
}

ForeignMemory::ForeignMemory(Device &Target,
                             std::initializer_list<Int> Addresses)
    : Target(&Target) {
  if (mayHaveForeignMemory(&Target))
    for (Int Address : Addresses)
      add(Address);
}

void ForeignMemory::add(Int Address) {
  DeviceLock Lock = Target->lock();
  PresentTable &Table = tableOf(*Target);
  Mapping *Known = Table.find(Address);
  if (!Known) {
    Span Block = Target->startedDriver().findBlock(Address);
    // One of our own buffers has entries for its parts.
    if (Block.empty() || !Table.overlapping(Block).empty())
      return;
    auto New = std::make_shared<Mapping>();
    New->File = "another library";
    New->Core = Block;
    New->End = Block.End;
    New->At = {reinterpret_cast<driver::Buffer>(toPointer(Block.Begin))};
    New->InDeviceSpace = New->IsForeign = New->Defined = true;
    Known = &Table.insert(std::move(New));
    Table.noteGivenAddress(*Target);
  }
  if (!Known->IsForeign)
    return;
  ++Known->StructuredCount;
  Blocks.push_back(Known->shared_from_this());
}

ForeignMemory::~ForeignMemory() {
  if (Blocks.empty())
    return;
  DeviceLock Lock = Target->lock();
  PresentTable &Table = Environment::of(*Target).Table;
  for (const MappingRef &Each : Blocks)
    if (--Each->StructuredCount == 0 &&
        Table.findOnDevice(Each->Core.Begin) == Each.get())
      Table.erase(*Each, Target->syncQueue());
}

} // namespace accc::runtime
