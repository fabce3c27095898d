//===- RegionWays.cpp - Which kernel runs a nest --------------------------===//
//
// Under ACCC_TUNE, the launcher runs the nest again and again on the real data.
// After each trial, all that it may have written is put back.
//
//===----------------------------------------------------------------------===//

#include "Region/Region.h"
#include "Support/Settings.h"

#include <bit>

namespace accc::runtime {

int Region::chooseWay(const Ways &Offered) {
  if (std::optional<int> Asked = Offered.find(settings().Ways)) {
    if (settings().NotifyLaunches)
      printLine(concat("asked file=", Where.File, " function=", Where.Function,
                       " nest=", Offered.key(),
                       " way=", Offered.nameOf(*Asked)));
    return *Asked;
  }
  if (!Offered.Tunable || !hasTunings() || Offered.Points <= 0)
    return Offered.Usual;
  TuningKey Key = {Target->Info.Name, Where.File, Where.Function,
                   std::string(Offered.key()),
                   int(std::bit_width(std::uint64_t(Offered.Points)))};
  // An entry of the tuning file is one line.
  std::ranges::replace(Key.File, '\n', ' ');
  if (!settings().Tune || !claimForTuning(Key) || !saveForTrials())
    return Offered.find(tunedWay(Key)).value_or(Offered.Usual);
  queue().finish();
  Tuning = std::make_unique<Trials>(Offered, Key);
  return Tuning->start();
}

int Region::nextWay() {
  if (!Tuning)
    return -1;
  Queue &On = queue();
  On.finish();
  Tuning->stop();
  for (const Backup &Saved : BeforeTrials)
    On.copy(Saved.Original, Saved.Copy, Saved.Bytes, Saved.Name);
  On.finish();
  return Tuning->isOver() ? std::exchange(Tuning, nullptr)->decide()
                          : Tuning->start();
}

bool Region::tryKernels(int Items, Int LocalBytes) {
  Tried = {Items, LocalBytes, Target && Target->Info.fits(Items, LocalBytes)};
  return Tried.Fits;
}

bool Region::kernelsFitted() {
  Attempt Ended = std::exchange(Tried, {});
  if (!Ended.Fits && settings().NotifyLaunches)
    printLine(concat("spare kernels file=", Where.File,
                     " function=", Where.Function, " line=", Where.Line,
                     " reason=the device has no work-groups of ", Ended.Items,
                     " with ", Ended.LocalBytes, " bytes of local memory"));
  return Ended.Fits;
}

bool Region::saveForTrials() {
  if (Chunks || followsPointers() || !Rows.empty() || Kernels->prints() ||
      std::ranges::any_of(Uses, [](const Use &Data) {
        return !Data.Write.empty() && Data.isUnsure();
      }))
    return false;
  auto Save = [&](Place At, Int Bytes, const char *Name) {
    auto Found = std::ranges::find_if(BeforeTrials, [&](const Backup &Old) {
      return Old.Original == At && Old.Bytes == Bytes;
    });
    if (Found == BeforeTrials.end() && Bytes > 0)
      BeforeTrials.push_back({At, Memory->allocate(Bytes, Name), Bytes, Name});
  };
  try {
    for (const Use &Data : Uses)
      if (!Data.Write.empty())
        Save(Data.At + (Data.Write.Begin - Data.Address), Data.Write.size(),
             Data.Name);
    for (const Workspaces::Entry &Each : Scratch.entries())
      Save(Each.At, Each.Bytes, nullptr);
    for (const Backup &Saved : BeforeTrials)
      queue().copy(Saved.Copy, Saved.Original, Saved.Bytes, Saved.Name);
  } catch (const std::exception &Error) {
    warn(Where, "the region is not tuned: " + explain(Error));
    return false;
  }
  return true;
}

} // namespace accc::runtime
