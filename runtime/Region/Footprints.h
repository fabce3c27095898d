//===- Footprints.h - Where a region's arrays are ---------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_FOOTPRINTS_H
#define ACCC_RUNTIME_REGION_FOOTPRINTS_H

#include "Data/Items.h"
#include "Support/ArrayAccess.h"

#include <span>

namespace accc::runtime {

/// Why a range is taken to hold all accesses to an array, from the best reason
/// to the worst.
enum class Basis {
  Proved,
  /// By a data clause or an allocation, which a valid program keeps to.
  Stated,
  Guessed
};

/// An access, with where its data is and what of that moves.
struct Use : ArrayAccess {
  Basis Trust = Basis::Proved;
  /// The mapping that it is in.
  Mapping *Home = nullptr;
  /// If it has no home, the mappings that hold parts of it.
  std::vector<Mapping *> Parts;
  /// Of Address. It has no buffer until the data is where kernels reach it.
  Place At;

  /// For a temporary copy: what the device needs, and what comes back.
  Span Needed;
  Span Preserved;
  Span Returned;
  /// It goes to the device nest by nest, and chunk by chunk.
  bool IsStreamed = false;
  /// Though it is unsure, reading all of it does no harm.
  bool IsReadable = false;
  /// Its upper bound was cut short of resident data.
  bool IsBesideResident = false;
  /// Kernels reach rows through it, and take its pointers to stay.
  bool IsTable = false;
  /// A clause asks for all of Returned.
  bool IsCopiedOut = false;
  /// Its values from before the region are kept, also where memory is shared.
  bool IsSpared = false;

  /// Whether the program may reach resident data outside its range.
  bool mayStray() const {
    bool IsLikely = Trust != Basis::Proved || Flags & ACCC_ROUNDED;
    return IsBesideResident || (IsLikely && (Home || !Parts.empty()));
  }
  /// Whether Returned may hold bytes that are not the region's to write.
  bool hasGaps() const;
  /// Sets what moves from the footprint alone.
  void moveFootprint();
};

inline bool areRowsOf(const accc_array &Array, const Use &Table) {
  return Array.flags & ACCC_ROWS && Array.parent == Table.Array;
}

inline bool areWrittenRows(const accc_array &Array) {
  return Array.flags & ACCC_ROWS && Array.write_begin < Array.write_end;
}

struct RowTouch {
  int Array;
  Int Slot;
  Int Pointer;
  Span Offsets;
};

/// What bounds the arrays of one construct.
struct Surroundings {
  /// Null while no device is known.
  PresentTable *Table;
  const Items &Clauses;
  std::span<const Use> Uses;
  const Location &Where;
  bool DefaultPresent;
  /// The construct has gone outside a range that was only likely.
  bool HasMissed;
};

/// Leaves out what is neither read nor written.
std::vector<Use> listUses(std::span<const accc_array> Arrays,
                          std::vector<RowTouch> Rows);

/// Finds where \p Data is, clips it, and says what of it moves. Returns false
/// if its extent is not known.
bool locate(Use &Data, const Surroundings &Around);

bool isBounded(Int Address, const Surroundings &Around);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_FOOTPRINTS_H
