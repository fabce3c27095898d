//===- Shadow.h - What is known of a device's copy --------------*- C++ -*-===//
//
// Launchers read scalars from resident data. The lines that they have read stay
// on the host until something may have written them.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DATA_SHADOW_H
#define ACCC_RUNTIME_DATA_SHADOW_H

#include "Support/Span.h"

#include <array>
#include <atomic>
#include <map>

namespace accc::runtime {

/// Its ranges are offsets from the start of the data.
class Shadow {
public:
  static constexpr Int LineBytes = 64;

  /// Whether the shadows hold as much as they should.
  static bool areFull() { return AllLines > 16 * MiB / LineBytes; }

  /// Whether all of \p Bytes was known.
  bool read(Span Bytes, char *To) const;
  /// The lines to fetch for \p Bytes: more as the misses go on, since then a
  /// launcher is scanning the data.
  Span linesFor(Span Bytes);
  /// \p Bytes is whole lines, but for the data's last.
  void fill(Span Bytes, const char *From);
  /// Changes the lines that are known.
  void patch(Span Bytes, const char *From);
  void forget(Span Bytes);

private:
  /// Counts itself, so that all shadows together stay small.
  struct Line : std::array<char, LineBytes> {
    Line() { ++AllLines; }
    Line(const Line &) = delete;
    ~Line() { --AllLines; }
  };

  static inline std::atomic<Int> AllLines = 0;
  std::map<Int, Line> Lines;
  int Misses = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_SHADOW_H
