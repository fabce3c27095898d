//===- HostMemory.cpp - Memory that may not be the user's -----------------===//

#include "Support/HostMemory.h"
#include "Support/Messages.h"

#include <cstring>
#include <fstream>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// In programs that are built with AddressSanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void *__asan_region_is_poisoned(void *, size_t);

namespace accc::runtime {

namespace {

struct Area {
  Span Pages;
  bool IsReadable;
  /// It has no access and no file, and so only keeps others away.
  bool IsReservation;
};

/// In order.
std::vector<Area> listAreas() {
  // The process's own file is empty once its first thread has ended.
  std::ifstream Maps(concat("/proc/self/task/", gettid(), "/maps"));
  if (!Maps)
    throw Fault("/proc/self/maps cannot be read");
  std::vector<Area> Areas;
  for (std::string Line; std::getline(Maps, Line);) {
    char *Rest = nullptr;
    auto Begin = static_cast<Int>(std::strtoull(Line.c_str(), &Rest, 16));
    auto End = static_cast<Int>(std::strtoull(Rest + 1, &Rest, 16));
    // Reading the kernel's own pages can raise a signal.
    Areas.push_back({{Begin, End},
                     Rest[1] == 'r' && !std::strstr(Rest, " [v"),
                     std::string_view(Rest).starts_with(" ---p") &&
                         !std::strchr(Rest, '/')});
  }
  return Areas;
}

std::vector<Span> listReadableRuns() {
  std::vector<Span> Runs;
  for (const Area &Each : listAreas())
    if (Each.IsReadable)
      Runs.push_back(Each.Pages);
  return coalesce(std::move(Runs));
}

/// Null if there is none. Each question costs as much as its range is long.
void *firstPoisoned(Span Bytes) {
  for (; !Bytes.empty(); Bytes.Begin += PageBytes)
    if (void *Found = __asan_region_is_poisoned(
            toPointer(Bytes.Begin), std::min(PageBytes, Bytes.size())))
      return Found;
  return nullptr;
}

/// Adds \p Bytes, without what AddressSanitizer would report a read of.
void addUnpoisoned(std::vector<Span> &Parts, Span Bytes) {
  constexpr Int Granule = 8;
  while (!Bytes.empty()) {
    void *Poisoned = __asan_region_is_poisoned ? firstPoisoned(Bytes) : nullptr;
    Int End = Poisoned ? toAddress(Poisoned) : Bytes.End;
    if (End > Bytes.Begin)
      Parts.push_back({Bytes.Begin, End});
    Bytes.Begin = alignUp(End + 1, Granule);
  }
}

} // namespace

std::vector<Span> ReadablePages::within(Span Bytes) {
  std::vector<Span> Parts;
  if (Bytes.empty())
    return Parts;
  if (Runs.empty())
    Runs = listReadableRuns();
  for (auto Run = std::ranges::upper_bound(Runs, Bytes.Begin, {}, &Span::End);
       Run != Runs.end() && Run->Begin < Bytes.End; ++Run)
    addUnpoisoned(Parts, Run->clip(Bytes));
  return Parts;
}

Span ReadablePages::prefix(Span Bytes) {
  std::vector<Span> Parts = within(Bytes);
  if (Parts.empty() || Parts.front().Begin != Bytes.Begin)
    return Span::at(Bytes.Begin, 0);
  return Parts.front();
}

Span ReadablePages::around(Span Bytes) {
  // Asking AddressSanitizer costs as much as the range is long.
  Int Reach = __asan_region_is_poisoned ? PageBytes : Int{1} << 47;
  if (!Span{0, Int{1} << 57}.contains(Bytes.Begin))
    return {};
  for (Span Run : within({Bytes.Begin - Reach, Bytes.End + Reach}))
    if (Run.contains(Bytes))
      return Run;
  return {};
}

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

Span readableSequel(Span Bytes) {
  if (Bytes.End <= alignUp(Bytes.Begin, PageBytes) &&
      !__asan_region_is_poisoned)
    return Bytes;
  return ReadablePages().prefix(Bytes);
}

bool tryToRead(Span Bytes, char *To) {
  iovec Here = {To, size_t(Bytes.size())},
        There = {toPointer(Bytes.Begin), Here.iov_len};
  ssize_t Count = process_vm_readv(gettid(), &Here, 1, &There, 1, 0);
  if (Count >= 0 || errno == EFAULT)
    return Count == Bytes.size();
  // A container may forbid the call.
  if (ReadablePages().prefix(Bytes).size() != Bytes.size())
    return false;
  std::memcpy(To, There.iov_base, There.iov_len);
  return true;
}

bool isWritable(Int Address) {
  // The kernel adds 0 to the word, atomically, so no thread's store is lost.
  int Unused = 0;
  return syscall(SYS_futex, &Unused, FUTEX_WAKE_OP_PRIVATE, 0L, 0L,
                 alignDown(Address, sizeof Unused),
                 long{FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)}) >= 0 ||
         errno != EFAULT;
}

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

template <Int ElementBytes>
static void copyChanged(char *To, const char *Now, const char *Before,
                        Int Bytes) {
  constexpr Int Step = 256;
  for (Int Start = 0; Start < Bytes; Start += Step) {
    Int End = std::min(Start + Step, Bytes);
    if (std::memcmp(Now + Start, Before + Start, End - Start) == 0)
      continue;
    for (Int I = Start; I < End; I += ElementBytes)
      if (std::memcmp(Now + I, Before + I, ElementBytes) != 0)
        std::memcpy(To + I, Now + I, ElementBytes);
  }
}

void copyChanged(char *To, const char *Now, const char *Before, Int Bytes,
                 Int ElementBytes) {
  auto *Copy = ElementBytes == 8   ? copyChanged<8>
               : ElementBytes == 4 ? copyChanged<4>
                                   : copyChanged<1>;
  Copy(To, Now, Before, Bytes);
}

} // namespace accc::runtime
