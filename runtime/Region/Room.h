//===- Room.h - The size of kernels' stacks and heaps -----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_ROOM_H
#define ACCC_RUNTIME_REGION_ROOM_H

#include "Region/Execution.h"

namespace accc::runtime {

class Room {
public:
  explicit Room(Execution &Run) : Run(Run) {}

  /// For accc_room, once it is known where the region runs.
  Int factor() { return Factor = ofConstruct(); }
  void noteScratch(Int Bytes) { ScratchBytes = std::max(ScratchBytes, Bytes); }
  /// Ends the run.
  void noteFull();
  /// After that: whether the next run can have more.
  bool grow();

private:
  /// The threads have few stacks, and so can afford larger ones.
  std::atomic<Int> &ofConstruct() const {
    return Run.construct().Room[Run.isOnThreads()];
  }

  Execution &Run;
  Int Factor = 1;
  /// Of the largest array.
  Int ScratchBytes = 1;
  bool WasFull = false;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_ROOM_H
