//===- HostMemory.cpp - Memory that may not be the user's -----------------===//

#include "Support/HostMemory.h"
#include "Support/Areas.h"

#include <cerrno>
#include <cstring>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// In programs that are built with AddressSanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void *__asan_region_is_poisoned(void *, size_t);

namespace accc::runtime {

namespace {

constexpr Span ValidAddresses = {0, Int{1} << 57};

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

bool ReadablePages::sample(Span Bytes) {
  constexpr Int MostPages = 256;
  if (std::ranges::any_of(Sampled,
                          [&](Span Run) { return Run.contains(Bytes); }))
    return true;
  if (!ValidAddresses.contains(Bytes))
    return false;
  Span Pages = pagesAround(Bytes);
  iovec There[MostPages];
  Int Count = 0;
  // A tracked page is readable, if need be after a fault.
  forEachRun(Pages, [&](PageRun Run) {
    if (Run.State != PageState::Untracked)
      return;
    SampledPages += Run.Pages.size() / PageBytes;
    if (SampledPages <= MostPages)
      for (Span Page : piecesOf(Run.Pages, PageBytes))
        There[Count++] = {toPointer(Page.Begin), 1};
  });
  if (SampledPages > MostPages)
    return false;
  char Ignored[MostPages];
  iovec Here = {Ignored, size_t(Count)};
  if (process_vm_readv(gettid(), &Here, 1, There, Count, 0) != Count)
    return false;
  Sampled.push_back(Pages);
  return true;
}

std::vector<Span> ReadablePages::within(Span Bytes) {
  std::vector<Span> Parts;
  if (Bytes.empty())
    return Parts;
  if (Runs.empty() && sample(Bytes)) {
    addUnpoisoned(Parts, Bytes);
    return Parts;
  }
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
  Int Margin = __asan_region_is_poisoned ? PageBytes : Int{1} << 47;
  if (!ValidAddresses.contains(Bytes.Begin))
    return {};
  for (Span Run : within({Bytes.Begin - Margin, Bytes.End + Margin}))
    if (Run.contains(Bytes))
      return Run;
  return {};
}

Span readableSequel(Span Bytes) {
  if (Bytes.End <= alignUp(Bytes.Begin, PageBytes) &&
      !__asan_region_is_poisoned)
    return Bytes;
  return ReadablePages().prefix(Bytes);
}

bool hasRedZones() { return __asan_region_is_poisoned != nullptr; }

bool tryToRead(Span Bytes, char *To) {
  if (anyPageReaches(Bytes, PageState::OnHost) &&
      ReadablePages().holds(Bytes)) {
    std::memcpy(To, toPointer(Bytes.Begin), Bytes.size());
    return true;
  }
  iovec Here = {To, size_t(Bytes.size())},
        There = {toPointer(Bytes.Begin), Here.iov_len};
  ssize_t Count = process_vm_readv(gettid(), &Here, 1, &There, 1, 0);
  if (Count >= 0 || errno == EFAULT)
    return Count == Bytes.size();
  // A container may forbid the call.
  if (!ReadablePages().holds(Bytes))
    return false;
  std::memcpy(To, There.iov_base, There.iov_len);
  return true;
}

bool isWritable(Int Address) {
  if (stateOf(Address) != PageState::Untracked)
    return true;
  // The kernel adds 0 to the word, atomically, so no thread's store is lost.
  int Unused = 0;
  return syscall(SYS_futex, &Unused, FUTEX_WAKE_OP_PRIVATE, 0L, 0L,
                 alignDown(Address, sizeof Unused),
                 long{FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)}) >= 0 ||
         errno != EFAULT;
}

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
