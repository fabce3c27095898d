//===- Ways.h - The ways in which a nest can run ----------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_TUNING_WAYS_H
#define ACCC_RUNTIME_TUNING_WAYS_H

#include "Support/Span.h"

#include <optional>
#include <string_view>

namespace accc::runtime {

/// As in accc_choose_way.
struct Ways {
  std::string_view Text;
  int Usual;
  Int Possible;
  Int Points;
  bool Tunable;

  std::string_view key() const { return word(0); }
  /// Empty past the last.
  std::string_view nameOf(int Way) const { return word(Way + 1); }
  bool isPossible(int Way) const { return Possible >> Way & 1; }
  /// The first of the \p Names, separated by commas, that is possible.
  std::optional<int> find(std::string_view Names) const;

private:
  std::string_view word(int Index) const;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TUNING_WAYS_H
