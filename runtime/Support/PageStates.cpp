//===- PageStates.cpp - Which copy of each page is valid ------------------===//

#include "Support/PageStates.h"

#include <cerrno>
#include <cstring>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace accc::runtime {

namespace {

constexpr Int LeafSpan = KiB * MiB;
constexpr Span Covered = {0, Int{1} << 48};

PageState load(PageState &Place) {
  return std::atomic_ref(Place).load(std::memory_order_acquire);
}

void store(PageState &Place, PageState New) {
  std::atomic_ref(Place).store(New, std::memory_order_release);
}

/// How many of the \p Most states from \p First on are \p State.
Int countLike(PageState *First, Int Most, PageState State) {
  Int Count = 0;
  // States that each equal the next are all alike.
  for (Int Step : {256, 16, 1})
    while (Count + Step <= Most && load(First[Count]) == State &&
           std::memcmp(First + Count, First + Count + 1, Step - 1) == 0)
      Count += Step;
  return Count;
}

/// The states of LeafSpan bytes. Each region asks about all pages of its arrays
/// several times, so groups of pages are summed up.
class Leaf {
public:
  static Int indexOf(Int Address) { return Address % LeafSpan / PageBytes; }

  PageState at(Int Page) { return load(Pages[Page]); }

  /// The first page from \p Page on that has another state, or \p Limit.
  Int endOfRun(Int Page, Int Limit, PageState State) {
    while (Page < Limit) {
      if (Page % GroupPages == 0)
        Page += GroupPages * countLike(&Groups[Page / GroupPages],
                                       (Limit - Page) / GroupPages, State);
      Int Next = std::min(Limit, alignUp(Page + 1, GroupPages));
      Page += countLike(Pages + Page, Next - Page, State);
      if (Page < Next)
        break;
    }
    return Page;
  }

  void set(Int Page, Int Limit, PageState New) {
    for (Span Part : alignedPiecesOf({Page, Limit}, GroupPages)) {
      Int Group = Part.Begin / GroupPages;
      store(Groups[Group], Mixed);
      for (Int Each = Part.Begin; Each < Part.End; ++Each)
        store(Pages[Each], New);
      if (countLike(&Pages[Group * GroupPages], GroupPages, New) == GroupPages)
        store(Groups[Group], New);
    }
  }

private:
  static constexpr Int GroupPages = 128;
  static constexpr auto Mixed = static_cast<PageState>(0xff);

  PageState Pages[LeafSpan / PageBytes] = {};
  PageState Groups[LeafSpan / PageBytes / GroupPages] = {};
};

constinit std::atomic<Leaf *> Leaves[Covered.End / LeafSpan] = {};
/// Of all pages that were ever tracked.
constinit std::atomic<Int> Lowest = Covered.End, Highest = 0;
constinit std::atomic<Int> Openings = 0;

Leaf *leafOf(Int Address) {
  return Covered.contains(Address) ? Leaves[Address / LeafSpan].load()
                                   : nullptr;
}

void store(Span Pages, PageState New) {
  Lowest = std::min<Int>(Lowest, Pages.Begin);
  Highest = std::max<Int>(Highest, Pages.End);
  for (Span Part : alignedPiecesOf(Pages, LeafSpan)) {
    if (!leafOf(Part.Begin))
      Leaves[Part.Begin / LeafSpan] = new Leaf;
    Int First = Leaf::indexOf(Part.Begin);
    leafOf(Part.Begin)->set(First, First + Part.size() / PageBytes, New);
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
  Leaf *States = leafOf(Address);
  return States ? States->at(Leaf::indexOf(Address)) : PageState::Untracked;
}

PageRun firstRunOf(Span Pages) {
  PageState State = stateOf(Pages.Begin);
  Int End = Pages.Begin + PageBytes;
  while (End < Pages.End) {
    Int Limit = std::min(Pages.End, alignDown(End, LeafSpan) + LeafSpan);
    if (Leaf *States = leafOf(End)) {
      Int First = Leaf::indexOf(End), Most = (Limit - End) / PageBytes;
      End += (States->endOfRun(First, First + Most, State) - First) * PageBytes;
    } else if (State == PageState::Untracked) {
      End = Covered.contains(End) ? Limit : Pages.End;
    }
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
