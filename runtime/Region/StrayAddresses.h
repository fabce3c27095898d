//===- StrayAddresses.h - Device addresses in a host fallback ---*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_STRAYADDRESSES_H
#define ACCC_RUNTIME_REGION_STRAYADDRESSES_H

#include "Data/PresentTable.h"

namespace accc::runtime {

/// \p Cause says why the device cannot run the region.
[[noreturn]] void stopForDeviceAddresses(const Location &Where,
                                         const char *Cause);

/// A region may find device addresses in its data, where no clause tells of
/// them. While this lasts, its thread stops the program with a message if it
/// follows one. Other faults go to the program's own handler.
class StrayAddressTrap {
public:
  StrayAddressTrap(const PresentTable &Table, const Location &Where,
                   std::string Cause);
  StrayAddressTrap(const StrayAddressTrap &) = delete;
  ~StrayAddressTrap();

  void stopIfOnDevice(Int Address) const;

private:
  const PresentTable &Table;
  const Location Where;
  const std::string Cause;
  const StrayAddressTrap *const Outer;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_STRAYADDRESSES_H
