//===- Ranges.h - Regions as ranges in NVIDIA's tools -----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_TRACE_RANGES_H
#define ACCC_RUNTIME_TRACE_RANGES_H

#include "Support/Messages.h"

namespace accc::runtime {

/// An NVTX range for as long as it lives, if a tool listens for those.
class ToolRange {
public:
  explicit ToolRange(const Location &Where);
  ToolRange(const ToolRange &) = delete;
  ~ToolRange();
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TRACE_RANGES_H
