//===- KeptData.h - A region's arrays that stay on the device ---*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_KEPTDATA_H
#define ACCC_RUNTIME_REGION_KEPTDATA_H

#include "Region/Placement.h"
#include "Residency/Claim.h"

namespace accc::runtime {

/// Whether \p Data could stay on a device.
bool isKeepable(const Use &Data);

class KeptData {
public:
  KeptData(Execution &Run, Placement &Placed) : Run(Run), Placed(Placed) {}

  /// A step of accc_map: gives places to the arrays that can stay, and sends
  /// what the device lacks of them. Returns whether to go on.
  bool claim();
  /// Waits for the kernels. After a fault in it, the host still has its input.
  void fetchFringes() {
    if (Claimed)
      Claimed->fetchFringes();
  }
  /// Returns whether the host has lost values that it had.
  bool commit();
  /// Once the device is as it was before the construct.
  void abandon();

private:
  /// For each use, the block that it would stay in; or an empty one.
  std::vector<Span> chooseBlocks();
  void leaveOutNeighbours(std::vector<Span> &Blocks);
  bool hasRoomFor(const std::vector<Span> &Blocks);
  void notifyMoving(const Use &Data, const char *Cause);

  Execution &Run;
  Placement &Placed;
  std::optional<Claim> Claimed;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_KEPTDATA_H
