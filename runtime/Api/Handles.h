//===- Handles.h - The region behind a launcher's handle --------*- C++ -*-===//

#ifndef ACCC_RUNTIME_API_HANDLES_H
#define ACCC_RUNTIME_API_HANDLES_H

#include "Region/Region.h"

namespace accc::runtime {

inline Region &unwrap(accc_region *Handle) {
  return *reinterpret_cast<Region *>(Handle);
}

/// Calls a method of the region, unless that has stopped.
template <typename Method, typename... Arguments>
void attempt(accc_region *Handle, Method Step, Arguments &&...Argument) {
  Region &Self = unwrap(Handle);
  Self.attempt([&] { (Self.*Step)(Argument...); });
}

/// The result is \p Otherwise once the region has stopped.
template <typename Function>
Int answer(accc_region *Handle, Function Step, Int Otherwise = 0) {
  Region &Self = unwrap(Handle);
  Int Answer = Otherwise;
  Self.attempt([&] { Answer = Step(Self); });
  return Answer;
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_API_HANDLES_H
