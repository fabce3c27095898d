//===- Handles.h - The region behind a launcher's handle --------*- C++ -*-===//

#ifndef ACCC_RUNTIME_API_HANDLES_H
#define ACCC_RUNTIME_API_HANDLES_H

#include "Region/Region.h"

namespace accc::runtime {

template <typename Part> Part &unwrap(accc_region *Handle) {
  return reinterpret_cast<Region *>(Handle)->part<Part>();
}

/// Calls a method of a part of the region, unless that has stopped.
template <typename Part, typename Method, typename... Arguments>
void attempt(accc_region *Handle, Method Part::*Step, Arguments &&...Argument) {
  unwrap<Execution>(Handle).attempt(
      [&] { (unwrap<Part>(Handle).*Step)(Argument...); });
}

/// The result is \p Otherwise once the region has stopped.
template <typename Function>
Int answer(accc_region *Handle, Function Step, Int Otherwise = 0) {
  Int Answer = Otherwise;
  unwrap<Execution>(Handle).attempt([&] { Answer = Step(); });
  return Answer;
}

/// As attempt, for a method that says yes or no.
template <typename Part, typename Method, typename... Arguments>
int ask(accc_region *Handle, Method Part::*Question, Arguments... Argument) {
  return answer(Handle, [&] {
           return (unwrap<Part>(Handle).*Question)(Argument...);
         }) != 0;
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_API_HANDLES_H
