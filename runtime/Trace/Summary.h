//===- Summary.h - The profile as text, with advice -------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_TRACE_SUMMARY_H
#define ACCC_RUNTIME_TRACE_SUMMARY_H

#include "Trace/Event.h"

#include <map>
#include <set>

namespace accc::runtime {

namespace profile {

/// The sums of like events.
struct Total {
  Int Count = 0;
  double Duration = 0;
  Int Bytes = 0;
  double Flops = 0;
  Int Repeats = 0;
  Int RepeatedBytes = 0;
  acc_construct_t Construct = acc_construct_runtime_api;
};

struct Subject {
  std::string File;
  std::string Function;
  int Line;
  Kind What;
  std::string Name;

  auto operator<=>(const Subject &) const = default;
};

/// What regions do with the memory behind a pointer.
struct Touch {
  /// From the pointer.
  Span Offsets;
  bool Writes = false;

  void add(const Touch &Other) {
    Offsets = Offsets.hull(Other.Offsets);
    Writes |= Other.Writes;
  }
};

/// An array of one region.
struct Named {
  /// As in accc_array.
  Int IndexBytes = 0;
  Touch Own;
  /// The first few values of its pointer.
  std::set<Int> Addresses;
};

struct Summary {
  std::map<Subject, Total> Totals;
  /// By file, line and name.
  std::map<std::tuple<std::string, int, std::string>, Named> Arrays;
  /// Of all regions, by the pointer's value: a data region serves them all.
  std::map<Int, Touch> Touches;
};

std::string formatSummary(const Summary &Seen, double Elapsed);
} // namespace profile

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TRACE_SUMMARY_H
