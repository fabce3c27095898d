//===- Environment.h - A device's data environment --------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_ENVIRONMENT_H
#define ACCC_RUNTIME_DATA_ENVIRONMENT_H

#include "Data/PresentTable.h"
#include "Data/SentImages.h"
#include "Device/Device.h"

namespace accc::runtime {

class HostView;
class Mirror;
/// What regions know of their tables of pointers.
struct ScannedTables;

/// Guarded by the device's lock.
class Environment final : public Contents {
public:
  static Environment &of(Device &Owner) {
    if (!Owner.Data)
      Owner.Data = std::make_unique<Environment>();
    return static_cast<Environment &>(*Owner.Data);
  }

  bool holdsCopies() const override { return Table.holdsCopies(); }
  void forEachCopy(const std::function<void(Place &, Int)> &Visit) override {
    for (Mapping *Data : Table.all())
      if (Data->At.Buffer)
        Visit(Data->At, Data->whole().size());
  }
  void clear() override {
    Table = PresentTable();
    Declared = 0;
    forgetSent();
  }
  /// After a fault, in which an upload may have been lost.
  void forgetSent() {
    Tables.clear();
    Images.clear();
    Mirrors.clear();
  }

  PresentTable Table;
  /// What a thread sees while that is hidden.
  PresentTable NoData;
  /// By the slots, the stride and the use of each.
  RecentList<std::vector<std::tuple<Span, Int, bool>>,
             std::shared_ptr<ScannedTables>, 32>
      Tables;
  SentImages Images;
  /// By their pages.
  RecentList<std::vector<Span>, std::shared_ptr<Mirror>, 8> Mirrors;
  /// How many of the program's `declare` directives hold here.
  size_t Declared = 0;
  /// Null unless the device is lent to a host fallback.
  HostView *View = nullptr;
};

/// While it lives, this thread sees no data of directives on any device. Its
/// region then works on the host's copies, as the host statements around it do.
class HiddenData {
public:
  HiddenData() : Before(std::exchange(IsHidden, true)) {}
  HiddenData(const HiddenData &) = delete;
  ~HiddenData() { IsHidden = Before; }

  static bool isInForce() { return IsHidden; }

private:
  static inline thread_local bool IsHidden = false;
  bool Before;
};

inline PresentTable &tableOf(Device &Owner) {
  Environment &All = Environment::of(Owner);
  return HiddenData::isInForce() ? All.NoData : All.Table;
}
inline PresentTable &tableOf(const Queue &On) { return tableOf(On.Owner); }
inline HostView *viewOf(const Queue &On) {
  return HiddenData::isInForce() ? nullptr : Environment::of(On.Owner).View;
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_ENVIRONMENT_H
