//===- NewPages.cpp - Fewer faults on untouched pages ---------------------===//

#include "Support/NewPages.h"
#include "Support/HostMemory.h"

#include <sys/mman.h>

namespace accc::runtime {

/// Only a hint, for the pages of size \p Unit that lie in \p Bytes.
static void advise(Span Bytes, Int Unit, int Advice) {
  Span Inner = {alignUp(Bytes.Begin, Unit), alignDown(Bytes.End, Unit)};
  if (!Inner.empty())
    madvise(toPointer(Inner.Begin), Inner.size(), Advice);
}

bool prepareNewPages(Span Bytes) {
  unsigned char State = 0;
  Int Middle = alignDown(Bytes.Begin + Bytes.size() / 2, PageBytes);
  if (mincore(toPointer(Middle), 1, &State) != 0 || State & 1)
    return false;
  advise(Bytes, 2 * MiB, MADV_HUGEPAGE);
  return true;
}

void populate(Span Bytes) { advise(Bytes, PageBytes, MADV_POPULATE_WRITE); }

} // namespace accc::runtime
