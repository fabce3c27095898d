//===- Changes.cpp - Which elements kernels have changed ------------------===//

#include "Device/Changes.h"
#include "Device/Builds.h"
#include "Device/Device.h"
#include "Device/DriverSetup.h"
#include "Driver/ServiceKernels.h"

#include <bit>
#include <cstring>

namespace accc::runtime {

namespace {

template <Int ElementBytes>
void copyElements(char *To, const char *From, Int Count, const char *Bits) {
  constexpr Int WordBits = 64;
  // Elements from here on are all marked, and are copied as one run.
  Int Run = 0;
  auto EndRun = [&](Int End) {
    if (Run < End)
      std::memcpy(To + Run * ElementBytes, From + Run * ElementBytes,
                  (End - Run) * ElementBytes);
  };
  for (Int First = 0; First < Count; First += WordBits) {
    std::uint64_t Word = 0;
    if (Int Left = Count - First; Left >= WordBits) {
      std::memcpy(&Word, Bits + First / CHAR_BIT, sizeof Word);
    } else {
      std::memcpy(&Word, Bits + First / CHAR_BIT, (Left + 7) / CHAR_BIT);
      Word &= (std::uint64_t{1} << Left) - 1;
    }
    if (Word == UINT64_MAX)
      continue;
    EndRun(First);
    Run = First + WordBits;
    for (; Word; Word &= Word - 1) {
      Int Offset = (First + std::countr_zero(Word)) * ElementBytes;
      std::memcpy(To + Offset, From + Offset, ElementBytes);
    }
  }
  EndRun(Count);
}

} // namespace

ChangeFinder::ChangeFinder(Device &Target, Place Now, Place Before, Int Bytes,
                           Marks Changed)
    : Changed(Changed), IsFirst(!Target.FindsChanges) {
  Driver &Calls = Target.driver();
  if (IsFirst)
    Target.FindsChanges = buildModule(Target, {sourceOf(Service::FindChanges)});
  Compare = Calls.findKernel(Target.FindsChanges, "accc_find_changes");
  Calls.setArguments(Compare, Now.Buffer, Now.Offset, Before.Buffer,
                     Before.Offset, Changed.At.Buffer, Changed.At.Offset,
                     Bytes / Changed.ElementBytes, Changed.ElementBytes);
  constexpr Int GroupsPerUnit = 16, MostItems = 128;
  const DeviceInfo &Info = Target.Info;
  int Items = Info.IsGpu ? int(std::min(MostItems, Info.GroupSize)) : 1;
  Grid = {{Info.ComputeUnits * GroupsPerUnit, 1, 1}, {Items, 1, 1}};
}

void ChangeFinder::enqueue(driver::Queue Commands) const {
  auto Launch = [&] {
    Compare.driver().launch(Commands, Compare, Grid, nullptr, nullptr);
    Compare.driver().flush(Commands);
  };
  IsFirst ? setUpDriver(Launch) : Launch();
}

void copyMarked(char *To, const char *From, Int Bytes, const char *Bits,
                Int ElementBytes) {
  auto *Copy = ElementBytes == 8   ? copyElements<8>
               : ElementBytes == 4 ? copyElements<4>
               : ElementBytes == 2 ? copyElements<2>
                                   : copyElements<1>;
  Copy(To, From, Bytes / ElementBytes, Bits);
}

} // namespace accc::runtime
