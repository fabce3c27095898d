//===- CaptureScope.cpp - Directives that meet captured data --------------===//

#include "Api/CaptureScope.h"

namespace accc::runtime {

static void awaitKernels(const Location &Where) {
  waitForQueue(activeDevice(), AllQueues, ACCC_ASYNC_SYNC, Where);
}

static bool worksInSharedMemory(const Location &Where) {
  if (InHostFallback || CapturedView::isOpen() || isHostSelected())
    return false;
  if (Device *Target = activeDevice(); Target && !Target->Info.SharesMemory)
    return false;
  awaitKernels(Where);
  return true;
}

bool meetsCapturedData(const Location &Where) {
  return hasCapturedData() && worksInSharedMemory(Where);
}

CaptureScope::CaptureScope(const Items &Clauses, const Location &Where)
    : Where(Where), Own(Clauses, Where) {}

std::unique_ptr<CaptureScope>
CaptureScope::begin(const accc_directive &Directive, const Location &Where) {
  bool Captures = std::ranges::any_of(
      std::span(Directive.clauses, Directive.clause_count),
      [](const accc_clause &Clause) { return Clause.flags & ACCC_CAPTURE; });
  if ((!Captures && !hasCapturedData()) ||
      Directive.flags & (ACCC_DISABLED | ACCC_IMPLIED) ||
      !worksInSharedMemory(Where))
    return nullptr;
  CallerState Kept;
  return orStop(Where, [&] {
    Items Clauses = itemsOf(Directive, nullptr);
    updateCaptured(Clauses, Where);
    std::unique_ptr<CaptureScope> New(new CaptureScope(Clauses, Where));
    if (Where.Construct != acc_construct_data)
      New->View.emplace(Where);
    return New;
  });
}

void CaptureScope::enter(accc_scope &Handle,
                         std::unique_ptr<CaptureScope> Outer) {
  Outer->Inner.reset(static_cast<Scope *>(Handle.state));
  Handle.state = static_cast<Scope *>(Outer.release());
}

CaptureScope::~CaptureScope() {
  Inner.reset();
  awaitKernels(Where);
}

} // namespace accc::runtime
