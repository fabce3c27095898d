//===- DataDirectives.cpp - What data directives become -------------------===//

#include "Api/CaptureScope.h"
#include "Api/Version.h"
#include "Data/ForeignMemory.h"

#include <dlfcn.h>

using namespace accc::runtime;

namespace {

/// Calls \p Action with the queue and the items of a data directive.
template <typename Function>
void withItems(const accc_directive &Directive, acc_construct_t Construct,
               Function Action) {
  if (Directive.flags & ACCC_DISABLED)
    return;
  Location Where = locationOf(Directive, Construct);
  applyWaits(Directive, Directive.async, Where);
  if (Directive.clause_count == 0)
    return;
  Loan::MayJoin Joining;
  if (Construct != acc_construct_data && meetsCapturedData(Where))
    asGuest([&] { updateCaptured(itemsOf(Directive, nullptr), Where); });
  withQueue(activeDevice(), Directive.async, Where, [&](Queue &On) {
    Items Data = itemsOf(Directive, &tableOf(On));
    Action(On, Where, Data);
  });
}

UpdateClauses modifiers(Queue &On, const accc_directive &Directive,
                        accc_action Direction, const Location &Where) {
  return {&On.Owner, Directive, Direction, Where, UpdateClauses::Modifiers};
}

class DataScope : public Scope {
public:
  DataScope(Queue &On, const Location &Where, Items Entered,
            ForeignMemory Others, const accc_directive &Directive)
      : On(On), Where(Where), Entered(std::move(Entered)),
        Others(std::move(Others)),
        AtExit(&On.Owner, Directive, ACCC_UPDATE_HOST, Where,
               UpdateClauses::Updates),
        AfterExit(modifiers(On, Directive, ACCC_UPDATE_HOST, Where)),
        HasDevicePointers(hasClause(Directive, ACCC_DEVICEPTR)) {
    DevicePointerScopes += HasDevicePointers;
  }
  ~DataScope() override {
    DevicePointerScopes -= HasDevicePointers;
    Loan::MayJoin Joining;
    AtExit.run();
    withQueue(&On.Owner, On.Number, Where, [&](Queue &) {
      exitData(On, Where, Entered, Lifetime::Structured);
    });
    AfterExit.run();
  }

private:
  Queue &On;
  Location Where;
  Items Entered;
  ForeignMemory Others;
  UpdateClauses AtExit, AfterExit;
  bool HasDevicePointers;
};

} // namespace

// The parameters are named in the style of the C header.
// NOLINTBEGIN(readability-identifier-naming)

void accc_data(accc_scope *scope, const accc_directive *directive) {
  requireVersion(directive);
  void *Room = std::exchange(scope->state, nullptr);
  auto Captured = CaptureScope::begin(
      *directive, locationOf(*directive, acc_construct_data));
  withItems(*directive, acc_construct_data,
            [&](Queue &On, const Location &Where, Items &Data) {
              ForeignMemory Others(&On.Owner, *directive);
              modifiers(On, *directive, ACCC_UPDATE_DEVICE, Where).run();
              enterData(On, Where, Data, Lifetime::Structured);
              UpdateClauses(&On.Owner, *directive, ACCC_UPDATE_DEVICE, Where,
                            UpdateClauses::Updates)
                  .run();
              scope->state = static_cast<Scope *>(new DataScope(
                  On, Where, std::move(Data), std::move(Others), *directive));
            });
  if (Captured)
    CaptureScope::enter(*scope, std::move(Captured));
  Scope::endOnJump(*scope, Room);
}

void accc_scope_end(accc_scope *scope) {
  if (auto *Rest = static_cast<Scope *>(std::exchange(scope->state, nullptr)))
    asGuest([&] { delete Rest; });
}

void accc_enter_data(const accc_directive *directive) {
  requireVersion(directive);
  withItems(*directive, acc_construct_enter_data,
            [&](Queue &On, const Location &Where, Items &Data) {
              modifiers(On, *directive, ACCC_UPDATE_DEVICE, Where).run();
              enterData(On, Where, Data, Lifetime::Dynamic);
            });
}

void accc_exit_data(const accc_directive *directive) {
  requireVersion(directive);
  Lifetime Kind = directive->flags & ACCC_FINALIZE ? Lifetime::AllDynamic
                                                   : Lifetime::Dynamic;
  withItems(*directive, acc_construct_exit_data,
            [&](Queue &On, const Location &Where, Items &Data) {
              exitData(On, Where, Data, Kind);
              modifiers(On, *directive, ACCC_UPDATE_HOST, Where).run();
            });
}

void accc_update(const accc_directive *directive) {
  requireVersion(directive);
  withItems(*directive, acc_construct_update,
            [&](Queue &On, const Location &Where, Items &Data) {
              updateData(On, Where, Data, directive->flags & ACCC_IF_PRESENT);
            });
}

void accc_declare(const accc_directive *directive) {
  requireVersion(directive);
  CallerState Kept;
  // The data stays mapped for good, so its library must outlast a dlclose.
  if (Dl_info Owner; dladdr(directive->file, &Owner))
    dlopen(Owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  declareData(locationOf(*directive, acc_construct_declare),
              itemsOf(*directive, nullptr));
}

// NOLINTEND(readability-identifier-naming)
