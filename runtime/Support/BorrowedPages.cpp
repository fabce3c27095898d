//===- BorrowedPages.cpp - Memory at given addresses ----------------------===//

#include "Support/BorrowedPages.h"
#include "Support/Areas.h"

#include <sys/mman.h>
#include <unistd.h>

namespace accc::runtime {

void BorrowedPages::map(Span Pages) {
  if (Pages.empty())
    return;
  void *Got = mmap(toPointer(Pages.Begin), Pages.size(), PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  // An old kernel takes the address as a hint.
  if (toAddress(Got) == Pages.Begin)
    Mapped.push_back(Pages);
  else if (Got != MAP_FAILED)
    munmap(Got, Pages.size());
}

void BorrowedPages::borrow(std::vector<Span> Wanted) {
  Int Page = sysconf(_SC_PAGESIZE);
  for (Span &Bytes : Wanted)
    Bytes = {alignDown(Bytes.Begin, Page), alignUp(Bytes.End, Page)};
  std::vector<Area> Areas = listAreas();
  for (Span Rest : coalesce(std::move(Wanted))) {
    for (const Area &Each : Areas) {
      Span Part = Each.Pages.clip(Rest);
      if (Part.empty())
        continue;
      map(Rest.below(Part));
      if (Each.IsReservation && mprotect(toPointer(Part.Begin), Part.size(),
                                         PROT_READ | PROT_WRITE) == 0)
        Reserved.push_back(Part);
      Rest = Rest.above(Part);
    }
    map(Rest);
  }
  All = Mapped;
  All.insert(All.end(), Reserved.begin(), Reserved.end());
  All = coalesce(std::move(All));
}

bool BorrowedPages::holds(Span Bytes) const {
  auto Run = std::ranges::upper_bound(All, Bytes.Begin, {}, &Span::End);
  return Run != All.end() && Run->contains(Bytes);
}

BorrowedPages::~BorrowedPages() {
  for (Span Pages : Mapped)
    munmap(toPointer(Pages.Begin), Pages.size());
  for (Span Pages : Reserved) {
    madvise(toPointer(Pages.Begin), Pages.size(), MADV_DONTNEED);
    mprotect(toPointer(Pages.Begin), Pages.size(), PROT_NONE);
  }
}

} // namespace accc::runtime
