//===- Ways.cpp - The ways in which a nest can run ------------------------===//

#include "Tuning/Ways.h"

namespace accc::runtime {

/// Takes from \p Text all up to its first \p Separator.
static std::string_view takeWord(std::string_view &Text, char Separator) {
  std::string_view Word = Text.substr(0, Text.find(Separator));
  Text.remove_prefix(std::min(Word.size() + 1, Text.size()));
  return Word;
}

std::string_view Ways::word(int Index) const {
  std::string_view Rest = Text;
  for (; Index > 0; --Index)
    takeWord(Rest, ' ');
  return takeWord(Rest, ' ');
}

std::optional<int> Ways::find(std::string_view Names) const {
  while (!Names.empty()) {
    std::string_view Name = takeWord(Names, ',');
    for (int Way = 0; !nameOf(Way).empty(); ++Way)
      if (nameOf(Way) == Name && isPossible(Way))
        return Way;
  }
  return std::nullopt;
}

} // namespace accc::runtime
