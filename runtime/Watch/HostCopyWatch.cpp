//===- HostCopyWatch.cpp - Finding forgotten updates ----------------------===//

#include "Watch/HostCopyWatch.h"
#include "Support/Settings.h"

#include <csignal>
#include <cstring>
#include <list>
#include <mutex>
#include <set>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <utility>

namespace accc::runtime {

namespace {

struct Watches {
  std::recursive_mutex Mutex;
  std::set<HostCopyWatch *> All;
  /// Of the last mappings that ended without being copied back.
  std::list<StaleBytes> Departed;
  int Pauses = 0;
  struct sigaction UsersHandler = {};
};

void onFault(int Signal, siginfo_t *Info, void *Context);

Watches &watches() {
  static Watches &Instance = *[] {
    auto *New = new Watches;
    struct sigaction Handler = {};
    Handler.sa_sigaction = onFault;
    Handler.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &Handler, &New->UsersHandler);
    return New;
  }();
  return Instance;
}

bool isRead([[maybe_unused]] const ucontext_t &Context) {
#ifdef __x86_64__
  constexpr int WriteBit = 2;
  return !(Context.uc_mcontext.gregs[REG_ERR] & WriteBit);
#else
  return false;
#endif
}

/// The fault comes from the user's own access, so any function may be called.
void onFault(int Signal, siginfo_t *Info, void *Context) {
  std::lock_guard Lock(watches().Mutex);
  for (HostCopyWatch *Watch : watches().All)
    if (Watch->handleFault(toAddress(Info->si_addr),
                           isRead(*static_cast<ucontext_t *>(Context))))
      return;
  sigaction(Signal, &watches().UsersHandler, nullptr);
}

Int pageSize() { return sysconf(_SC_PAGESIZE); }

void protect(Span Pages, bool On) {
  mprotect(toPointer(Pages.Begin), Pages.size(),
           On ? PROT_NONE : PROT_READ | PROT_WRITE);
}

/// A whole number is stale if any of its bytes is.
Int stepOf(const ArrayAccess &Data) {
  return std::clamp<Int>(Data.ElementBytes, 1, sizeof(double));
}

void changePauses(int By) {
  if (!settings().Verify)
    return;
  std::lock_guard Lock(watches().Mutex);
  int Before = std::exchange(watches().Pauses, watches().Pauses + By);
  if (Before == 0 || watches().Pauses == 0)
    for (HostCopyWatch *Watch : watches().All)
      Watch->guard(By < 0);
}

} // namespace

WatchPause::WatchPause() { changePauses(1); }
WatchPause::~WatchPause() { changePauses(-1); }

StaleBytes::StaleBytes(Span Bytes)
    : Bytes(Bytes), Transferred(toPointer(Bytes.Begin), Bytes.size()) {}

void StaleBytes::noteAccess(Int Address, bool Writes, const Location &Reader) {
  Int Offset = Address - Bytes.Begin;
  if (Stale.empty() || !Bytes.contains(Address) || !Stale[Offset] ||
      (MayBeRewritten && Reader.File && !Writes))
    return;
  auto Last = std::find_if(Writers.rbegin(), Writers.rend(), [&](auto &Each) {
    return Each.Bytes.contains(Address);
  });
  if (Last == Writers.rend())
    return;
  Span Number = Span::at(Address, stepOf(Last->Data)).clip(Bytes);
  // The host may have given it a new value unseen.
  if (Writes || std::memcmp(toPointer(Address), &Transferred[Offset],
                            Number.size()) != 0) {
    Stale[Offset] = false;
    return;
  }
  stop(Last->Where,
       concat("ACCC_VERIFY: the region wrote ",
              nameElement(Last->Data, Address),
              " on the device, but the host reads its own old copy",
              Reader.File ? concat(" at ", Reader.File, ":", Reader.Line) : "",
              "; an `update host` is missing"));
}

void noteHostAccess(Int Address, accc_access Kind, const Location &Where) {
  auto Tell = [&](StaleBytes &Data) {
    if (Kind == ACCC_PASSES)
      Data.notePassed(Address);
    else
      Data.noteAccess(Address, Kind == ACCC_WRITES, Where);
  };
  std::lock_guard Lock(watches().Mutex);
  for (HostCopyWatch *Watch : watches().All) {
    if (Kind != ACCC_PASSES)
      Watch->release(Address);
    Tell(*Watch);
  }
  std::ranges::for_each(watches().Departed, Tell);
}

HostCopyWatch::HostCopyWatch(Span Bytes) : StaleBytes(Bytes) {
  std::lock_guard Lock(watches().Mutex);
  watches().All.insert(this);
  watches().Departed.remove_if(
      [&](const StaleBytes &Old) { return Old.bytes().overlaps(Bytes); });
}

HostCopyWatch::~HostCopyWatch() {
  constexpr size_t MostDeparted = 8;
  std::lock_guard Lock(watches().Mutex);
  watches().All.erase(this);
  guard(false);
  if (std::ranges::find(Stale, true) == Stale.end())
    return;
  watches().Departed.push_back(std::move(static_cast<StaleBytes &>(*this)));
  if (watches().Departed.size() > MostDeparted)
    watches().Departed.pop_front();
}

void HostCopyWatch::noteTransfer(Span Part) {
  Part = Part.clip(Bytes);
  if (Part.empty())
    return;
  Int Offset = Part.Begin - Bytes.Begin;
  std::memcpy(&Transferred[Offset], toPointer(Part.Begin), Part.size());
  if (!Stale.empty())
    std::fill_n(Stale.begin() + Offset, Part.size(), false);
}

Int HostCopyWatch::firstChange(Span Part) const {
  Part = Part.clip(Bytes);
  if (Part.empty())
    return 0;
  const char *Host = toPointer(Part.Begin), *End = toPointer(Part.End);
  const char *Changed =
      std::mismatch(Host, End, &Transferred[Part.Begin - Bytes.Begin]).first;
  return Changed == End ? 0 : toAddress(Changed);
}

void HostCopyWatch::checkRead(const ArrayAccess &Data, Span Part,
                              const Location &Where) const {
  if (Int Changed = firstChange(Part))
    stop(Where, concat("ACCC_VERIFY: the region reads ",
                       nameElement(Data, Changed), ChangedSince));
}

void HostCopyWatch::noteWrite(const ArrayAccess &Data, Span Part,
                              const char *Values, const Location &Where) {
  Span Own = Part.clip(Bytes);
  noteTransfer(Own);
  Stale.resize(Bytes.size());
  Int Step = stepOf(Data);
  for (Int Address = Own.Begin; Address < Own.End; Address += Step) {
    Int Size = std::min(Step, Own.End - Address);
    if (std::memcmp(toPointer(Address), Values + (Address - Part.Begin),
                    Size) != 0)
      std::fill_n(Stale.begin() + (Address - Bytes.Begin), Size, true);
  }
  std::erase_if(Writers,
                [&](const Writer &Old) { return Own.contains(Old.Bytes); });
  Writers.push_back({Data, Own, Where});
  MayBeRewritten = false;
}

Span HostCopyWatch::wholePages() const {
  if (Stale.empty())
    return {};
  return {alignUp(Bytes.Begin, pageSize()), alignDown(Bytes.End, pageSize())};
}

void HostCopyWatch::guard(bool On) {
  Span Pages = wholePages();
  Guarded.clear();
  if (!On && !Pages.empty())
    protect(Pages, false);
  for (Int Page = Pages.Begin; On && Page < Pages.End; Page += pageSize()) {
    auto First = Stale.begin() + (Page - Bytes.Begin),
         Last = First + pageSize();
    if (std::find(First, Last, true) == Last)
      continue;
    protect(Span::at(Page, pageSize()), true);
    Guarded.insert(Page);
  }
}

void HostCopyWatch::release(Int Address) {
  Int Page = alignDown(Address, pageSize());
  if (Guarded.erase(Page))
    protect(Span::at(Page, pageSize()), false);
}

bool HostCopyWatch::handleFault(Int Address, bool IsRead) {
  if (!wholePages().contains(Address))
    return false;
  Span Page = Span::at(alignDown(Address, pageSize()), pageSize());
  Guarded.erase(Page.Begin);
  protect(Page, false);
  if (IsRead)
    noteAccess(Address, false, {});
  else
    std::fill_n(Stale.begin() + (Page.Begin - Bytes.Begin), Page.size(), false);
  return true;
}

} // namespace accc::runtime
