//===- WayChoice.h - Which kernels run a nest -------------------*- C++ -*-===//
//
// Under ACCC_TUNE, the launcher runs the nest again and again on the real data.
// After each trial, all that it may have written is put back.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_WAYCHOICE_H
#define ACCC_RUNTIME_REGION_WAYCHOICE_H

#include "Region/Chunking.h"
#include "Region/Undo.h"
#include "Tuning/Trials.h"

namespace accc::runtime {

class WayChoice {
public:
  WayChoice(Execution &Run, Placement &Placed, Chunking &Chunks)
      : Run(Run), Placed(Placed), Chunks(Chunks) {}

  // For the functions of the same names in accc_runtime.h.
  int chooseWay(const Ways &Offered);
  int nextWay();
  bool tryKernels(int Items, Int LocalBytes);
  bool kernelsFitted();
  /// Whether to launch a kernel: not if it, or one tried with it, does not fit.
  bool admits(Program &Kernels, int Index) {
    Tried.Fits = Tried.Fits && Kernels.allows(Index, Tried.Items);
    return Tried.Fits;
  }

private:
  /// Copies all that kernels may write. Returns false if that cannot be done.
  bool saveForTrials();

  Execution &Run;
  Placement &Placed;
  Chunking &Chunks;
  std::unique_ptr<Trials> Tuning;
  std::vector<Backup> BeforeTrials;
  /// The kernels at hand, if they have spares.
  struct Attempt {
    int Items = 0;
    Int LocalBytes = 0;
    bool Fits = true;
  } Tried;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_WAYCHOICE_H
