//===- ConstructState.cpp - What lasts from run to run --------------------===//

#include "Region/ConstructState.h"

#include <memory>

namespace accc::runtime {

ConstructState &stateOf(const accc_plan &Plan) {
  std::atomic_ref<void *> Cache(*Plan.cache);
  void *State = Cache;
  if (!State) {
    auto New = std::make_unique<ConstructState>();
    if (Cache.compare_exchange_strong(State, New.get()))
      State = New.release();
  }
  return *static_cast<ConstructState *>(State);
}

} // namespace accc::runtime
