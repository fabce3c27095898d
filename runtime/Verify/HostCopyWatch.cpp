//===- HostCopyWatch.cpp - Finding forgotten updates ----------------------===//

#include "Verify/HostCopyWatch.h"
#include "Support/Settings.h"
#include "Verify/Comparison.h"

#include <csignal>
#include <cstring>
#include <set>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

namespace accc::runtime {

namespace {

struct Watches {
  std::recursive_mutex Mutex;
  std::set<HostCopyWatch *> All;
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

void changePauses(int By) {
  if (!settings().Verify)
    return;
  std::lock_guard Lock(watches().Mutex);
  int Before = std::exchange(watches().Pauses, watches().Pauses + By);
  if (Before == 0 || watches().Pauses == 0)
    for (const HostCopyWatch *Watch : watches().All)
      Watch->guard(By < 0);
}

} // namespace

WatchPause::WatchPause() { changePauses(1); }
WatchPause::~WatchPause() { changePauses(-1); }

HostCopyWatch::HostCopyWatch(Span Bytes)
    : Bytes(Bytes), Transferred(toPointer(Bytes.Begin), Bytes.size()) {
  std::lock_guard Lock(watches().Mutex);
  watches().All.insert(this);
}

HostCopyWatch::~HostCopyWatch() {
  std::lock_guard Lock(watches().Mutex);
  watches().All.erase(this);
  guard(false);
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

void HostCopyWatch::checkRead(const Use &Data, const Site &Where) const {
  Span Part = Data.Needed.clip(Bytes);
  if (Part.empty())
    return;
  const char *Host = toPointer(Part.Begin), *End = toPointer(Part.End);
  const char *Changed =
      std::mismatch(Host, End, &Transferred[Part.Begin - Bytes.Begin]).first;
  if (Changed != End)
    stop(Where, concat("ACCC_VERIFY: the region reads ",
                       nameElement(Data, toAddress(Changed)),
                       " on the device, but the host has changed its own copy "
                       "since; an `update device` is missing"));
}

void HostCopyWatch::noteWrite(const Use &Data, Span Part, const char *Values,
                              const Site &Where) {
  Span Own = Part.clip(Bytes);
  noteTransfer(Own);
  Stale.resize(Bytes.size());
  // A whole number is stale if any of its bytes is.
  Int Step = std::clamp<Int>(Data.ElementBytes, 1, sizeof(double));
  for (Int Address = Own.Begin; Address < Own.End; Address += Step) {
    Int Size = std::min(Step, Own.End - Address);
    if (std::memcmp(toPointer(Address), Values + (Address - Part.Begin),
                    Size) != 0)
      std::fill_n(Stale.begin() + (Address - Bytes.Begin), Size, true);
  }
  Written = Data;
  Writer = Where;
}

Span HostCopyWatch::wholePages() const {
  if (Stale.empty())
    return {};
  return {alignUp(Bytes.Begin, pageSize()), alignDown(Bytes.End, pageSize())};
}

void HostCopyWatch::guard(bool On) const {
  Span Pages = wholePages();
  if (!On && !Pages.empty())
    protect(Pages, false);
  for (Int Page = Pages.Begin; On && Page < Pages.End; Page += pageSize()) {
    auto First = Stale.begin() + (Page - Bytes.Begin),
         Last = First + pageSize();
    if (std::find(First, Last, true) != Last)
      protect(Span::at(Page, pageSize()), true);
  }
}

bool HostCopyWatch::handleFault(Int Address, bool IsRead) {
  if (!wholePages().contains(Address))
    return false;
  if (IsRead && Stale[Address - Bytes.Begin])
    stop(Writer,
         concat("ACCC_VERIFY: the region wrote ", nameElement(Written, Address),
                " on the device, but the host reads its own old copy; "
                "an `update host` is missing"));
  Span Page = Span::at(alignDown(Address, pageSize()), pageSize());
  protect(Page, false);
  if (!IsRead)
    std::fill_n(Stale.begin() + (Page.Begin - Bytes.Begin), Page.size(), false);
  return true;
}

} // namespace accc::runtime
