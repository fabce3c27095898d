//===- Span.h - Half-open ranges --------------------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_SPAN_H
#define ACCC_RUNTIME_SUPPORT_SPAN_H

#include <algorithm>
#include <cstdint>
#include <limits>
#include <ranges>
#include <vector>

namespace accc::runtime {

/// Sizes, offsets and addresses.
using Int = std::int64_t;

constexpr Int KiB = 1024;
constexpr Int MiB = 1024 * KiB;

template <typename T> Int toAddress(T *Pointer) {
  return reinterpret_cast<Int>(Pointer);
}
inline char *toPointer(Int Address) {
  return reinterpret_cast<char *>(Address);
}

/// \p Step is a power of two.
constexpr Int alignDown(Int Value, Int Step) { return Value & -Step; }
constexpr Int alignUp(Int Value, Int Step) {
  return (Value + Step - 1) & -Step;
}

/// A half-open range of integers, empty unless Begin < End.
struct Span {
  Int Begin = 0;
  Int End = 0;

  static Span at(Int Begin, Int Bytes) { return {Begin, Begin + Bytes}; }

  bool operator==(const Span &) const = default;
  bool empty() const { return Begin >= End; }
  Int size() const { return empty() ? 0 : End - Begin; }
  bool contains(Int Address) const { return Begin <= Address && Address < End; }
  bool contains(Span Other) const {
    return Other.empty() || (Begin <= Other.Begin && Other.End <= End);
  }
  bool overlaps(Span Other) const { return !clip(Other).empty(); }
  Span clip(Span Other) const {
    return {std::max(Begin, Other.Begin), std::min(End, Other.End)};
  }
  Span hull(Span Other) const {
    if (empty() || Other.empty())
      return empty() ? Other : *this;
    return {std::min(Begin, Other.Begin), std::max(End, Other.End)};
  }
  Span shifted(Int By) const { return {Begin + By, End + By}; }
  /// The two parts of this range that lie outside \p Hole.
  Span below(Span Hole) const {
    return Hole.empty() ? *this : Span{Begin, std::min(End, Hole.Begin)};
  }
  Span above(Span Hole) const {
    return Hole.empty() ? Span{} : Span{std::max(Begin, Hole.End), End};
  }
};

constexpr Span AllAddresses = {0, std::numeric_limits<Int>::max()};

/// \p Whole, cut at \p Start and at each \p Step after that.
inline auto piecesOf(Span Whole, Int Step, Int Start) {
  Int Count = Whole.empty() ? 0 : (Whole.End - Start + Step - 1) / Step;
  return std::views::iota(Int{0}, Count) |
         std::views::transform([=](Int Index) {
           return Span::at(Start + Index * Step, Step).clip(Whole);
         });
}
inline auto piecesOf(Span Whole, Int Step) {
  return piecesOf(Whole, Step, Whole.Begin);
}
/// Cut at the multiples of \p Step, a power of two.
inline auto alignedPiecesOf(Span Whole, Int Step) {
  return piecesOf(Whole, Step, alignDown(Whole.Begin, Step));
}

/// The same addresses as sorted ranges that neither touch nor are empty.
inline std::vector<Span> coalesce(std::vector<Span> Spans) {
  std::erase_if(Spans, [](Span S) { return S.empty(); });
  std::ranges::sort(Spans, {}, &Span::Begin);
  std::vector<Span> Result;
  for (Span S : Spans) {
    if (!Result.empty() && S.Begin <= Result.back().End)
      Result.back() = Result.back().hull(S);
    else
      Result.push_back(S);
  }
  return Result;
}

/// The parts of \p Whole outside \p Holes, which are sorted and not empty.
inline std::vector<Span> subtract(Span Whole, const std::vector<Span> &Holes) {
  std::vector<Span> Parts;
  for (Span Hole : Holes) {
    Parts.push_back(Whole.below(Hole));
    Whole = Whole.above(Hole);
  }
  Parts.push_back(Whole);
  std::erase_if(Parts, [](Span S) { return S.empty(); });
  return Parts;
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_SPAN_H
