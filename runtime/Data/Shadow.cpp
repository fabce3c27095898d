//===- Shadow.cpp - What is known of a device's copy ----------------------===//

#include "Data/Shadow.h"

#include <cstring>

namespace accc::runtime {

bool Shadow::read(Span Bytes, char *To) const {
  for (Int Start = alignDown(Bytes.Begin, LineBytes); Start < Bytes.End;
       Start += LineBytes) {
    auto Known = Lines.find(Start);
    if (Known == Lines.end())
      return false;
    Span Part = Span::at(Start, LineBytes).clip(Bytes);
    std::memcpy(To + (Part.Begin - Bytes.Begin),
                &Known->second[Part.Begin - Start], Part.size());
  }
  return true;
}

Span Shadow::linesFor(Span Bytes) {
  constexpr int MissesBeforeGrowing = 4;
  constexpr int MostDoublings = 12;
  Misses = std::min(Misses + 1, MissesBeforeGrowing + MostDoublings);
  Int Step = LineBytes << std::max(0, Misses - MissesBeforeGrowing);
  return {alignDown(Bytes.Begin, Step), alignUp(Bytes.End, Step)};
}

void Shadow::fill(Span Bytes, const char *From) {
  if (areFull())
    Lines.clear();
  for (Int Start = Bytes.Begin; Start < Bytes.End; Start += LineBytes)
    std::memcpy(Lines[Start].data(), From + (Start - Bytes.Begin),
                std::min(LineBytes, Bytes.End - Start));
}

void Shadow::patch(Span Bytes, const char *From) {
  for (auto Known = Lines.upper_bound(Bytes.Begin - LineBytes);
       Known != Lines.end() && Known->first < Bytes.End; ++Known) {
    Span Part = Span::at(Known->first, LineBytes).clip(Bytes);
    std::memcpy(&Known->second[Part.Begin - Known->first],
                From + (Part.Begin - Bytes.Begin), Part.size());
  }
}

void Shadow::forget(Span Bytes) {
  if (Bytes.empty())
    return;
  Lines.erase(Lines.upper_bound(Bytes.Begin - LineBytes),
              Lines.lower_bound(Bytes.End));
  Misses = 0;
}

} // namespace accc::runtime
