//===- PageStates.cpp - Which copy of each page is valid ------------------===//

#include "Support/PageStates.h"

#include <cerrno>
#include <cstring>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace accc::runtime {

namespace {

/// A leaf has a byte for each page of this much memory.
constexpr Int LeafSpan = KiB * MiB;
constexpr Int LeafBytes = LeafSpan / PageBytes;
constexpr Span Covered = {0, Int{1} << 48};

constinit std::atomic<PageState *> Leaves[Covered.End / LeafSpan] = {};
/// Of all pages that were ever tracked.
constinit std::atomic<Int> Lowest = Covered.End, Highest = 0;
constinit std::atomic<Int> Openings = 0;

PageState *placeOf(Int Address) {
  PageState *Leaf =
      Covered.contains(Address) ? Leaves[Address / LeafSpan].load() : nullptr;
  return Leaf ? Leaf + Address % LeafSpan / PageBytes : nullptr;
}

PageState load(PageState *Place) {
  return std::atomic_ref(*Place).load(std::memory_order_acquire);
}

/// How many of the \p Most states from \p First on are \p State.
Int countLike(PageState *First, Int Most, PageState State) {
  Int Count = 0;
  // States that each equal the next are all alike.
  for (Int Step : {4096, 64, 1})
    while (Count + Step <= Most && load(First + Count) == State &&
           std::memcmp(First + Count, First + Count + 1, Step - 1) == 0)
      Count += Step;
  return Count;
}

void store(Span Pages, PageState New) {
  Lowest = std::min<Int>(Lowest, Pages.Begin);
  Highest = std::max<Int>(Highest, Pages.End);
  for (Span Part : alignedPiecesOf(Pages, LeafSpan)) {
    if (!placeOf(Part.Begin))
      Leaves[Part.Begin / LeafSpan] = new PageState[LeafBytes]();
    PageState *First = placeOf(Part.Begin);
    for (Int Index = 0; Index < Part.size() / PageBytes; ++Index)
      std::atomic_ref(First[Index]).store(New, std::memory_order_release);
  }
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

int accessFor(PageState State) {
  return State == PageState::OnDevice ? PROT_NONE
         : State == PageState::OnBoth ? PROT_READ
                                      : PROT_READ | PROT_WRITE;
}

/// libaccc-heap would take a call of mprotect for the program's.
void protect(Span Pages, PageState State) {
  if (syscall(SYS_mprotect, Pages.Begin, Pages.size(), accessFor(State)) != 0)
    halt({}, concat("the protection of ", Pages, " could not be changed: ",
                    std::strerror(errno), "; set ACCC_RESIDENCY=off"));
}

/// The part of \p Bytes that may be tracked, as pages.
Span knownPagesOf(Span Bytes) {
  return pagesAround(Bytes.clip({Lowest, Highest}));
}

} // namespace

PageState stateOf(Int Address) {
  PageState *Place = placeOf(Address);
  return Place ? load(Place) : PageState::Untracked;
}

PageRun firstRunOf(Span Pages) {
  PageState State = stateOf(Pages.Begin);
  Int End = Pages.Begin + PageBytes;
  while (End < Pages.End) {
    Int Limit = std::min(Pages.End, alignDown(End, LeafSpan) + LeafSpan);
    if (PageState *First = placeOf(End))
      End += countLike(First, (Limit - End) / PageBytes, State) * PageBytes;
    else if (State == PageState::Untracked)
      End = Covered.contains(End) ? Limit : Pages.End;
    if (End < Limit)
      break;
  }
  return {{Pages.Begin, End}, State};
}

bool anyPageReaches(Span Bytes, PageState Least) {
  for (Span Pages = knownPagesOf(Bytes); !Pages.empty();) {
    PageRun Run = firstRunOf(Pages);
    if (Run.State >= Least)
      return true;
    Pages.Begin = Run.Pages.End;
  }
  return false;
}

Int countReaching(Span Bytes, PageState Least) {
  Int Count = 0;
  forEachRun(knownPagesOf(Bytes), [&](PageRun Run) {
    Count += Run.State >= Least ? Run.Pages.clip(Bytes).size() : 0;
  });
  return Count;
}

void setState(Span Pages, PageState New) {
  forEachRun(Pages, [&](PageRun Run) {
    bool Differs = accessFor(Run.State) != accessFor(New);
    if (Differs && New < Run.State) {
      protect(Run.Pages, New);
      ++Openings;
    }
    if (New != Run.State)
      store(Run.Pages, New);
    if (Differs && New > Run.State)
      protect(Run.Pages, New);
  });
}

Int countOpenings() { return Openings; }

} // namespace accc::runtime
