//===- Chunks.h - Nests that the launch may cut into chunks -----*- C++ -*-===//
//
// The outer loop of a nest gets its bounds from the runtime:
//
//   for i in [0, n):           start_nest(0, n)
//     b[i] = a[i + 1]    =>    while next_chunk():
//                                for i in [chunk_begin(), chunk_end()): ...
//
// The runtime is told each array's window: the bytes that iteration i touches,
// as a fixed range plus i times a stride. From those it sizes the chunks, and
// moves the data of each. Most launches have one chunk.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LAUNCHER_CHUNKS_H
#define ACCC_SCHEDULE_LAUNCHER_CHUNKS_H

#include "Schedule/Kernels/ProgramWriter.h"
#include "Schedule/Loops/Outline.h"

namespace accc::schedule {

class Chunks {
public:
  Chunks(Planner &P, const Outline &Cut, const Cells &Scalars);

  /// The region is never cut.
  bool empty() const { return Nests.empty(); }
  bool cuts(const Nest &N) const {
    return llvm::any_of(Nests,
                        [&](auto &E) { return E.Whole == &N && E.IsCut; });
  }

  /// Writes the loop over the chunks of \p N, around what \p Launch writes for
  /// the nest of one chunk.
  void write(Builder &Host, const Nest &N,
             llvm::function_ref<void(const Nest &)> Launch) const;
  /// Adds the windows to the prologue, which has found the footprints.
  void describe(Plan &Result) const;

private:
  struct Entry {
    const Nest *Whole;
    /// In bytes for each iteration, of the arrays of the program's.
    llvm::MapVector<const ir::Array *, ir::ExprRef> Strides;
    bool IsCut = false;
  };

  Entry entryFor(const Nest &N) const;
  void describe(Builder &Out, const Entry &Each) const;

  Planner &P;
  const Cells &Scalars;
  std::vector<Entry> Nests;
  /// The arrays are touched by one nest, which runs once at most.
  bool OnePass;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_CHUNKS_H
