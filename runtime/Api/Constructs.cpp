//===- Constructs.cpp - What data and compute constructs share ------------===//

#include "Api/Constructs.h"

namespace accc::runtime {

Scope::~Scope() {
  if (OnJump)
    OnJump->~JumpGuard();
}

void Scope::endOnJump(accc_scope &Handle, void *Room) {
  // Coroutines end their scopes in any order, and on any thread.
  if (CallerState Kept; !Handle.state || !ownStack().contains(toAddress(Room)))
    return;
  static_cast<Scope *>(Handle.state)->OnJump = new (Room) JumpGuard(
      [](void *Left) { accc_scope_end(static_cast<accc_scope *>(Left)); },
      &Handle);
}

Location locationOf(const accc_directive &Directive,
                    acc_construct_t Construct) {
  return {Directive.file, Directive.function ? Directive.function : "",
          Directive.line, Construct};
}

bool hasClause(const accc_directive &Directive, accc_action Action) {
  return std::ranges::count(
      std::span(Directive.clauses, Directive.clause_count), Action,
      &accc_clause::action);
}

void applyWaits(const accc_directive &Directive, int Async,
                const Location &Where) {
  bool WaitsForAll = Directive.flags & ACCC_WAIT_ALL;
  if ((!Directive.wait_count && !WaitsForAll) || InHostFallback)
    return;
  CallerState Kept;
  if (Directive.flags & ACCC_WAIT_DEVICE)
    checkDevice(acc_device_current, Directive.wait_device, Where);
  Device *Owner = !areDevicesKnown() ? nullptr
                  : Directive.flags & ACCC_WAIT_DEVICE
                      ? findDevice(acc_device_current, Directive.wait_device)
                      : currentDevice();
  if (WaitsForAll)
    waitForQueue(Owner, AllQueues, Async, Where);
  for (int Awaited : std::span(Directive.waits, Directive.wait_count))
    waitForQueue(Owner, Awaited, Async, Where);
}

UpdateClauses::UpdateClauses(Device *Target, const accc_directive &Directive,
                             accc_action Direction, const Location &Where,
                             Sources From)
    : Target(Target), Async(Directive.async), Where(Where) {
  if (!Target)
    return;
  unsigned Always =
      Direction == ACCC_UPDATE_HOST ? ACCC_ALWAYS_OUT : ACCC_ALWAYS_IN;
  std::vector<accc_clause> Chosen;
  for (const accc_clause &Clause :
       std::span(Directive.clauses, Directive.clause_count))
    if ((From & Updates && Clause.action == Direction) ||
        (From & Modifiers && Clause.flags & Always))
      Chosen.emplace_back(Clause).action = Direction;
  if (Chosen.empty())
    return;
  accc_directive Update = Directive;
  Update.clauses = Chosen.data();
  Update.clause_count = static_cast<int>(Chosen.size());
  DeviceLock Lock = useDevice(*Target);
  Data = itemsOf(Update, &tableOf(*Target));
}

void UpdateClauses::run() const {
  // Data that is absent moves by its footprint anyway.
  if (!Data.empty())
    withQueue(Target, Async, Where,
              [&](Queue &On) { updateData(On, Where, Data, true); });
}

} // namespace accc::runtime
