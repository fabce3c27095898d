//===- SentImages.cpp - Small inputs that a device still has --------------===//

#include "Data/SentImages.h"

namespace accc::runtime {

Block SentImages::find(const std::string &Values) {
  auto Found = std::ranges::find_if(
      Images, [&](const auto &Each) { return Each.first == Values; });
  if (Found == Images.end())
    return nullptr;
  Images.splice(Images.begin(), Images, Found);
  return Found->second;
}

void SentImages::add(const std::string &Values, Block Memory, Int DeviceBytes) {
  constexpr size_t MostImages = 64;
  Int MostBytes = std::min(64 * MiB, DeviceBytes / 64);
  if (std::ssize(Values) > MostBytes)
    return;
  Images.emplace_front(Values, std::move(Memory));
  AllBytes += std::ssize(Values);
  for (; Images.size() > MostImages || AllBytes > MostBytes; Images.pop_back())
    AllBytes -= std::ssize(Images.back().first);
}

} // namespace accc::runtime
