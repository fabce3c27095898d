//===- Fringes.cpp - The ends of arrays, which are not protected ----------===//

#include "Residency/Fringes.h"
#include "Support/HostMemory.h"

#include <cstring>

namespace accc::runtime {

char *Fringes::find(Span Bytes) {
  for (Shadow &Each : Shadows)
    if (Each.Bytes.contains(Bytes))
      return &Each.Values[Bytes.Begin - Each.Bytes.Begin];
  return nullptr;
}

const char *Fringes::refresh(Span Bytes) {
  const char *Host = toPointer(Bytes.Begin);
  if (char *Known = find(Bytes))
    return std::memcmp(Known, Host, Bytes.size()) == 0
               ? nullptr
               : static_cast<char *>(std::memcpy(Known, Host, Bytes.size()));
  forget(Bytes);
  return Shadows.emplace_back(Bytes, std::string(Host, Bytes.size()))
      .Values.data();
}

void Fringes::land(Span Bytes, const char *Now, Int ElementBytes) {
  char *Known = find(Bytes);
  copyChanged(toPointer(Bytes.Begin), Now, Known, Bytes.size(), ElementBytes);
  std::memcpy(Known, Now, Bytes.size());
}

void Fringes::forget(Span Bytes) {
  std::vector<Shadow> Rests;
  std::erase_if(Shadows, [&](const Shadow &Each) {
    if (!Each.Bytes.overlaps(Bytes))
      return false;
    for (Span Rest : {Each.Bytes.below(Bytes), Each.Bytes.above(Bytes)})
      if (!Rest.empty())
        Rests.push_back({Rest, Each.Values.substr(Rest.Begin - Each.Bytes.Begin,
                                                  Rest.size())});
    return true;
  });
  std::ranges::move(Rests, std::back_inserter(Shadows));
}

void Fringes::trim() {
  constexpr Int MostShadows = 256;
  if (std::ssize(Shadows) > MostShadows)
    Shadows.erase(Shadows.begin(), Shadows.end() - MostShadows / 2);
}

} // namespace accc::runtime
