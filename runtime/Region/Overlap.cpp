//===- Overlap.cpp - The launch test for overlap --------------------------===//

#include "Region/Overlap.h"

namespace accc::runtime {

namespace {

/// The pieces of one array are disjoint.
struct Piece {
  Span Bytes;
  const char *Name;
  bool Written;
  bool Apart;
  /// What was added to its addresses.
  Int Shift = 0;
};

/// Gives both names of some memory the same addresses.
Int shiftOf(const Use &Data) {
  const Mapping *Home = Data.Home;
  if (Home && Home->Original)
    return Home->Original->Core.Begin - Home->Core.Begin;
  return Home && Home->UserMapped ? Home->DeviceAddress - Home->Core.Begin : 0;
}

std::vector<Piece> listPieces(std::span<const Use> Arrays,
                              std::span<const ScalarUse> Scalars) {
  std::vector<Piece> Pieces;
  Pieces.reserve(2 * Arrays.size() + Scalars.size());
  for (const Use &Data : Arrays) {
    auto Add = [&](Span Bytes, bool Written) {
      if (!Bytes.empty())
        Pieces.push_back(
            {Bytes.shifted(shiftOf(Data)), Data.Name, Written,
             Data.IsTable || Data.Flags & ACCC_INSPECTED || !Data.Parts.empty(),
             shiftOf(Data)});
    };
    Add(Data.Write, true);
    Add(Data.Read.below(Data.Write), false);
    Add(Data.Read.above(Data.Write), false);
  }
  for (const ScalarUse &Scalar : Scalars)
    Pieces.push_back(
        {Scalar.Bytes, Scalar.Name, bool(Scalar.Flags & ACCC_WRITTEN), true});
  std::ranges::sort(Pieces, {},
                    [](const Piece &Each) { return Each.Bytes.Begin; });
  return Pieces;
}

} // namespace

Overlaps findOverlaps(std::span<const Use> Arrays,
                      std::span<const ScalarUse> Scalars) {
  Overlaps Found;
  // Of the pieces so far, the one of each kind that ends last.
  const Piece *Furthest[4] = {};
  std::vector<Piece> Pieces = listPieces(Arrays, Scalars);
  for (const Piece &Next : Pieces) {
    for (const Piece *Earlier : Furthest) {
      if (!Earlier || Earlier->Bytes.End <= Next.Bytes.Begin ||
          !(Earlier->Written || Next.Written))
        continue;
      Found.HasTwoNames |= Earlier->Shift != Next.Shift;
      std::string &Message =
          Earlier->Apart || Next.Apart ? Found.Other : Found.OfArrays;
      if (Message.empty())
        Message = quote(Earlier->Name) + " overlaps " + quote(Next.Name);
    }
    const Piece *&Own = Furthest[2 * Next.Apart + Next.Written];
    if (!Own || Own->Bytes.End < Next.Bytes.End)
      Own = &Next;
  }
  return Found;
}

} // namespace accc::runtime
