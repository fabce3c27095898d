//===- PageStates.h - Which copy of each page is valid ----------*- C++ -*-===//
//
// Pages whose data stays on a device are protected, so that the host's next
// touch faults and brings the data back. A state is set before its protection
// is added and after it is lifted. All that reads here is safe in a handler.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_SUPPORT_PAGESTATES_H
#define ACCC_RUNTIME_SUPPORT_PAGESTATES_H

#include "Support/Messages.h"

#include <atomic>

namespace accc::runtime {

constexpr Int PageBytes = 4096;

inline Span pagesAround(Span Bytes) {
  return Bytes.empty() ? Span{}
                       : Span{alignDown(Bytes.Begin, PageBytes),
                              alignUp(Bytes.End, PageBytes)};
}
inline Span pagesWithin(Span Bytes) {
  return {alignUp(Bytes.Begin, PageBytes), alignDown(Bytes.End, PageBytes)};
}

/// Each allows the host less than the one before.
enum class PageState : std::uint8_t {
  /// It is in no block that a device has a buffer for.
  Untracked,
  OnHost,
  /// Read-only.
  OnBoth,
  /// No access.
  OnDevice
};

struct PageRun {
  Span Pages;
  PageState State;
};

PageState stateOf(Int Address);
/// The first of \p Pages, and those after it that have the same state.
PageRun firstRunOf(Span Pages);

/// \p Visit may change the state of the run that it is given.
template <typename Function> void forEachRun(Span Pages, Function Visit) {
  while (!Pages.empty()) {
    PageRun Run = firstRunOf(Pages);
    Pages.Begin = Run.Pages.End;
    Visit(Run);
  }
}

/// Whether a page of \p Bytes has the state \p Least, or a later one.
bool anyPageReaches(Span Bytes, PageState Least);
/// How many of \p Bytes lie in such pages.
Int countReaching(Span Bytes, PageState Least);

/// Gives \p Pages the state, and its protection. One thread at a time may.
void setState(Span Pages, PageState New);
/// Rises whenever protection is lifted.
Int countOpenings();

/// What the host wants of some memory.
struct Request {
  enum Kind {
    Read,
    Write,
    /// Its blocks are to come home, and be forgotten.
    Release,
    /// The same, but the values of these bytes are of no more use.
    Discard,
    /// All blocks are released, for good.
    SwitchOff
  } What;
  Span Bytes = {};
  /// The directive that wants it; null for the program's own code.
  const Location *Where = nullptr;
  /// The program has crashed, perhaps with a lock that the answer needs.
  bool MayGoUnanswered = false;
};

/// Null until a device keeps data. It returns when the request is met.
inline std::atomic<void (*)(const Request &)> RequestServer = nullptr;

inline void ask(const Request &Wanted) {
  if (auto *Serve = RequestServer.load())
    Serve(Wanted);
}

/// Pages that are in no block need no answer.
inline void askIfTracked(const Request &Wanted) {
  if (anyPageReaches(Wanted.Bytes, PageState::OnHost))
    ask(Wanted);
}

/// Before a system call or a driver touches \p Bytes, which takes no fault.
inline void openForHost(Span Bytes, bool Writes, const Location *Where) {
  if (RequestServer &&
      anyPageReaches(Bytes, Writes ? PageState::OnBoth : PageState::OnDevice))
    ask({Writes ? Request::Write : Request::Read, Bytes, Where});
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_PAGESTATES_H
