//===- PointsTo.h - Which objects a pointer may point into ------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_POINTSTO_H
#define ACCC_NORMALIZE_POINTSTO_H

#include "Normalize/Context.h"
#include "Symbolic/Addresses.h"

#include "llvm/ADT/MapVector.h"

#include <limits>
#include <map>

namespace accc::norm {

/// An object, or a family of them. Two roots are taken to be apart.
struct Root {
  enum Form {
    Null,
    Unknown, ///< Such a pointer keeps its address; see Links.cpp.
    Program, ///< Where the Input Pointer points.
    Own,     ///< The Private or Constant array Memory.
    Row,     ///< Where the pointers at the offset Field of Parent point.
  };
  Form Kind;
  const Var *Pointer = nullptr;
  const Array *Memory = nullptr;
  const Root *Parent = nullptr;
  /// A byte of the part of Parent that holds the pointers.
  int64_t Within = 0;
  int64_t Field = 0;

  unsigned depth() const { return Parent ? Parent->depth() + 1 : 0; }
};

/// The bytes [Begin, End) of a root.
struct MemoryRange {
  const Root *Object;
  int64_t Begin = std::numeric_limits<int64_t>::min();
  int64_t End = std::numeric_limits<int64_t>::max();
  /// It is a last member, which may have been given more room.
  bool MayRunOn = false;

  bool isWhole() const { return End == std::numeric_limits<int64_t>::max(); }
  bool operator==(const MemoryRange &) const = default;
};
using MemoryRanges = llvm::SmallVector<MemoryRange, 2>;

/// Whether variables have taken some of \p Bytes. An access to those was hidden
/// at the time, as by an integer that held their address.
bool wasPromoted(const Context &C, const MemoryRange &Bytes);

/// Accesses to one root whose bytes may overlap.
struct Cluster {
  MemoryRange Bytes;
  /// Loads, and places of stores.
  std::vector<ExprRef> Accesses;
  /// All are plain accesses to exactly these bytes.
  bool IsScalar;
  bool IsWritten;
};

/// Does not depend on the order of statements, so lives should be split.
class PointsTo {
public:
  explicit PointsTo(const Context &C);

  /// From now on, what is loaded from \p Holders is plain data.
  void setPunned(llvm::DenseSet<const Root *> Holders);
  /// Whether \p Object holds its pointers as tags and offsets, not addresses.
  bool holdsTags(const Root *Object) const;

  MemoryRanges targetsOf(const ExprRef &Pointer);
  /// What \p Access may touch, for each target of its address.
  MemoryRanges bytesOf(const ExprRef &Access);
  /// The single byte at \p Address, if it is always the same one.
  std::optional<MemoryRange> fixedByte(const ExprRef &Address);
  /// The start of the container that the Input \p Pointer ends, or null.
  const Var *beginningOf(const Var *Pointer) const;
  /// Where a pointer points that is loaded from \p Address in \p Holder.
  const Root *rowOf(const MemoryRange &Holder, const ExprRef &Address);
  /// Ordered by root and by offset.
  std::vector<Cluster> clusters();

  static bool areTraced(const MemoryRanges &Targets);

private:
  void solve();
  MemoryRanges trace(const ExprRef &Pointer);
  const Root *rootFor(const Root &Key);
  MemoryRanges loadedBy(const ExprRef &Read);

  const Context &C;
  std::deque<Root> Roots;
  std::map<std::tuple<Root::Form, const void *, int64_t, int64_t>, const Root *>
      Index;
  llvm::DenseMap<const Var *, MemoryRanges> OfVar;
  /// The pointers that the region stores in each root.
  llvm::DenseMap<const Root *, MemoryRanges> Stored;
  llvm::DenseSet<const Root *> Punned;
};

} // namespace accc::norm

#endif // ACCC_NORMALIZE_POINTSTO_H
