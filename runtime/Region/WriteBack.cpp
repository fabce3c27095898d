//===- WriteBack.cpp - Bringing back a region's results -------------------===//

#include "Region/WriteBack.h"
#include "Support/HostMemory.h"

namespace accc::runtime {

/// Further images of what was sent are kept on the device.
constexpr Int MostImageBytes = 16 * MiB;

Place WriteBack::duplicate(Place At, Int Bytes, const char *Name) {
  Place Copy = Memory.allocate(Bytes, Name);
  On.copy(Copy, At, Bytes, Name);
  return Copy;
}

void WriteBack::add(Result Part, bool ChangesOnly) {
  if (ChangesOnly) {
    Int Bytes = Part.Host.size();
    Place Sent = duplicate(Part.At, Bytes, Part.Name);
    Marks Changed = {.ElementBytes = Part.ElementBytes};
    Changed.At = Memory.allocate(Changed.sizeFor(Bytes), Part.Name);
    Part.Changes =
        std::make_shared<ChangeFinder>(On.Owner, Part.At, Sent, Bytes, Changed);
  }
  Results.push_back(std::move(Part));
}

void WriteBack::addPacked(Place At, std::string Image,
                          std::vector<Result> Parts) {
  if (Parts.empty())
    return;
  Packed New = {At, std::move(Parts)};
  ImageBytes += Int(Image.capacity());
  if (ImageBytes > MostImageBytes)
    New.Copy = duplicate(At, std::ssize(Image), New.Parts.front().Name);
  else
    New.Image = std::move(Image);
  Packs.push_back(std::move(New));
}

void WriteBack::bringBack(const Packed &Sent) {
  auto OffsetsOf = [&](const Result &Part) {
    return Span::at(Part.At.Offset - Sent.At.Offset, Part.Host.size());
  };
  Span All = OffsetsOf(Sent.Parts.front()).hull(OffsetsOf(Sent.Parts.back()));
  Origin For = {Where, Sent.Parts.front().Name};
  std::string Now(All.size(), 0);
  std::string Fetched(Sent.Copy.Buffer ? All.size() : 0, 0);
  On.fetch(Now.data(), Sent.At + All.Begin, All.size(), For);
  if (Sent.Copy.Buffer)
    On.fetch(Fetched.data(), Sent.Copy + All.Begin, All.size(), For);
  const char *Before =
      Sent.Copy.Buffer ? Fetched.data() : &Sent.Image[All.Begin];
  for (const Result &Part : Sent.Parts) {
    Int Offset = OffsetsOf(Part).Begin - All.Begin;
    Lost.add({Part.IsInput, Part.Name});
    copyChanged(toPointer(Part.Host.Begin), &Now[Offset], Before + Offset,
                Part.Host.size(), Part.ElementBytes);
  }
}

void WriteBack::bringBack(const Result &Part) {
  char *Host = toPointer(Part.Host.Begin);
  Int Bytes = Part.Host.size(), Before = On.landings();
  try {
    if (Part.Home) {
      On.copy(Part.Home->placeOf(Part.Host.Begin), Part.At, Bytes, Part.Name);
      Part.Home->noteWrite(On, Part.Host);
    } else if (Part.Changes) {
      On.fetchChanged(Host, Part.At, Bytes, *Part.Changes, {Where, Part.Name});
    } else {
      On.download(Host, Part.At, Bytes, {Where, Part.Name});
    }
  } catch (...) {
    Lost.add({Part.IsInput && On.landings() != Before, Part.Name});
    throw;
  }
  Lost.add({Part.IsInput && Bytes > 0, Part.Name});
}

void WriteBack::run() {
  for (const auto &[Wrapper, Bytes] : Wrappers) {
    On.publish(Wrapper, Bytes);
    On.noteHostWrite(Bytes);
  }
  // While the host still has the region's input, it can take over after a
  // fault. So a kernel's fault is waited for, and pure outputs go first.
  if (!On.isAsync() && !Results.empty())
    On.finish();
  std::ranges::sort(Results, {}, &Result::IsInput);
  for (const Result &Each : Results)
    bringBack(Each);
  for (const Packed &Each : Packs)
    bringBack(Each);
  if (MustWait)
    On.finish();
}

} // namespace accc::runtime
