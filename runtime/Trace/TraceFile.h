//===- TraceFile.h - The profile as a trace ---------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_TRACE_TRACEFILE_H
#define ACCC_RUNTIME_TRACE_TRACEFILE_H

#include "Trace/Event.h"

namespace accc::runtime::profile {

/// In the JSON format of Chrome's tracing, which Perfetto opens.
void writeTrace(std::ostream &Stream, std::vector<Event> Events);

} // namespace accc::runtime::profile

#endif // ACCC_RUNTIME_TRACE_TRACEFILE_H
