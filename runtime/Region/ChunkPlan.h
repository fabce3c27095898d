//===- ChunkPlan.h - How a region's nests are cut ---------------*- C++ -*-===//
//
// The host's memory is the home of a streamed array. For each nest, the array
// either slides, so that a chunk has only the window of its own iterations, or
// stays on the device for the whole nest. The plan rests on sizes alone, so a
// reduction adds up in the same order in each run.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_CHUNKPLAN_H
#define ACCC_RUNTIME_REGION_CHUNKPLAN_H

#include "Data/Environment.h"
#include "Region/Uses.h"

namespace accc::runtime {

/// Whether a region whose footprints have \p Bytes might run in chunks.
bool mayBeCut(Int Bytes);

/// What a device's copy of \p Bytes of \p Data takes from its memory.
Int deviceBytes(const Use &Data, Int Bytes);

/// As in accc_add_window.
struct Window {
  accc_array *Array;
  Int Stride;
  Span Read;
  Span Write;

  const Use *Data = nullptr;
  bool Slides = false;

  /// The most bytes that \p Iterations touch.
  Int bytesFor(Int Iterations) const;
};

struct NestPlan {
  /// As in accc_add_nest.
  bool Spreads;
  bool Carries;
  /// Once planned, those of streamed arrays only.
  std::vector<Window> Windows;

  /// The chunks that a device holds at a time, and their greatest length.
  int Lanes = 1;
  Int MostIterations = 0;
  /// What the device must have free.
  Int Bytes = 0;
  /// The number of chunks that would best hide its kernels behind transfers.
  Int BestCount = 1;

  /// The iterations of a chunk, of \p Count in all, each of \p Width items.
  Int stepFor(Int Count, double Width, int Devices) const;
  bool slides() const;
};

class ChunkPlan {
public:
  /// Marks as streamed those of \p Uses that can be, if each nest then fits in
  /// \p Room. Otherwise returns the name of an array that prevents it.
  const char *fit(std::span<Use> Uses, std::span<accc_array> Arrays,
                  const DeviceInfo &Info, Int Room, const accc_cost &Cost);
  /// Leaves nothing streamed.
  void clear(std::span<Use> Uses);
  /// Null unless \p Array is streamed.
  const Use *streamed(const accc_array &Array) const;
  /// What \p Iterations need of the array of \p Part.
  Use narrow(const Window &Part, Span Iterations) const;

  std::vector<NestPlan> Nests;
  /// As in accc_may_cut and accc_add_cells.
  bool OnePass = false;
  accc_array *Cells = nullptr;
  Int CellBytes = 0;

private:
  std::vector<std::pair<const accc_array *, const Use *>> Streamed;
};

/// Whether \p Data is reached from the host's memory for this region alone.
bool canStream(const Use &Data, const DeviceInfo &Info);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_CHUNKPLAN_H
