//===- MemoryWindow.h - Writing pages that no thread can read ---*- C++ -*-===//
//
// A page must be whole before any thread may read it. Linux lets a process
// write its own pages through a file, whatever their protection.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_SUPPORT_MEMORYWINDOW_H
#define ACCC_RUNTIME_SUPPORT_MEMORYWINDOW_H

#include "Support/Span.h"

namespace accc::runtime {

/// Returns whether the system allows it. The calling thread must not end.
bool openMemoryWindow();
/// After that.
void writeThroughWindow(Int Address, const char *From, Int Bytes);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_MEMORYWINDOW_H
