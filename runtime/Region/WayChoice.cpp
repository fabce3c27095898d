//===- WayChoice.cpp - Which kernels run a nest ---------------------------===//

#include "Region/WayChoice.h"
#include "Support/Settings.h"
#include "Trace/Activity.h"

#include <bit>

namespace accc::runtime {

int WayChoice::chooseWay(const Ways &Offered) {
  if (std::optional<int> Asked = Offered.find(settings().Ways)) {
    notifyAskedWay(Run.Where, Offered.key(), Offered.nameOf(*Asked));
    return *Asked;
  }
  if (!Offered.Tunable || !hasTunings() || Offered.Points <= 0)
    return Offered.Usual;
  TuningKey Key = {Run.Target->Info.Name, Run.Where.File, Run.Where.Function,
                   std::string(Offered.key()),
                   int(std::bit_width(std::uint64_t(Offered.Points)))};
  // An entry of the tuning file is one line.
  std::ranges::replace(Key.File, '\n', ' ');
  if (!settings().Tune || !claimForTuning(Key) || !saveForTrials())
    return Offered.find(tunedWay(Key)).value_or(Offered.Usual);
  Run.queue().finish();
  Tuning = std::make_unique<Trials>(Offered, Key);
  return Tuning->start();
}

int WayChoice::nextWay() {
  if (!Tuning)
    return -1;
  Queue &On = Run.queue();
  On.finish();
  Tuning->stop();
  for (const Backup &Saved : BeforeTrials)
    Saved.restore(On);
  On.finish();
  return Tuning->isOver() ? std::exchange(Tuning, nullptr)->decide()
                          : Tuning->start();
}

bool WayChoice::tryKernels(int Items, Int LocalBytes) {
  Tried = {Items, LocalBytes,
           Run.Target && Run.Target->Info.fits(Items, LocalBytes)};
  return Tried.Fits;
}

bool WayChoice::kernelsFitted() {
  Attempt Ended = std::exchange(Tried, {});
  if (!Ended.Fits)
    notifySpareKernels(Run.Where, Ended.Items, Ended.LocalBytes);
  return Ended.Fits;
}

bool WayChoice::saveForTrials() {
  if (Chunks.isStreaming() || Placed.followsPointers() ||
      !Placed.Rows.empty() || Run.Kernels->prints() ||
      std::ranges::any_of(Placed.Uses, [](const Use &Data) {
        return !Data.Write.empty() && Data.isUnsure();
      }))
    return false;
  auto Save = [&](Place At, Int Bytes, const char *Name) {
    auto Found = std::ranges::find_if(BeforeTrials, [&](const Backup &Old) {
      return Old.Original == At && Old.Bytes == Bytes;
    });
    if (Found == BeforeTrials.end() && Bytes > 0)
      BeforeTrials.push_back(
          {At, Placed.Copies->Memory.allocate(Bytes, Name), Bytes, Name});
  };
  try {
    for (const Use &Data : Placed.Uses)
      if (!Data.Write.empty())
        Save(Data.placeOf(Data.Write.Begin), Data.Write.size(), Data.Name);
    for (const Workspaces::Entry &Each : Chunks.context().Scratch.entries())
      Save(Each.At, Each.Bytes, nullptr);
    for (const Backup &Saved : BeforeTrials)
      Saved.save(Run.queue());
  } catch (const std::exception &Error) {
    warn(Run.Where, "the region is not tuned: " + explain(Error));
    return false;
  }
  return true;
}

} // namespace accc::runtime
