//===- CapturedData.cpp - Second copies where memory is shared ------------===//

#include "Data/CapturedData.h"
#include "Support/HostMemory.h"
#include "Support/PageStates.h"

#include <cstring>
#include <mutex>
#include <pthread.h>

namespace accc::runtime {

struct CapturedCopy {
  char *host() const { return toPointer(Bytes.Begin); }

  Span Bytes;
  Int ElementBytes;
  const char *Name;
  Location Where;
  /// The device's values; or the host's, while it is shown.
  std::string Aside;
  /// The values as both sides last had them.
  std::string Agreed;
  std::thread::id Maker = std::this_thread::get_id();
  bool IsShown = false;
  /// It is no longer in the table. If it is shown, its maker has yet to merge.
  bool IsUnited = false;
};

namespace {

/// Guards the table, and all copies.
std::mutex Mutex;
std::atomic<bool> HasCopies = false;
thread_local bool HasView = false;

/// By their ends. No two overlap.
std::map<Int, std::shared_ptr<CapturedCopy>> &table() {
  static auto &Instance = *[] {
    pthread_atfork([] { Mutex.lock(); }, [] { Mutex.unlock(); },
                   [] { Mutex.unlock(); });
    return new std::map<Int, std::shared_ptr<CapturedCopy>>;
  }();
  return Instance;
}

CapturedCopies overlapping(Span Bytes) {
  CapturedCopies Found;
  for (auto Next = table().upper_bound(Bytes.Begin);
       Next != table().end() && Next->second->Bytes.overlaps(Bytes); ++Next)
    Found.push_back(Next->second);
  return Found;
}

void remove(CapturedCopy &Copy) {
  Copy.IsUnited = true;
  table().erase(Copy.Bytes.End);
  HasCopies = !table().empty();
}

/// Pages that are equal are not written, since they may be read-only.
void exchange(CapturedCopy &Copy) {
  for (Span Page : alignedPiecesOf(Copy.Bytes, PageBytes)) {
    char *Here = toPointer(Page.Begin);
    char *There = Copy.Aside.data() + (Page.Begin - Copy.Bytes.Begin);
    if (std::memcmp(Here, There, Page.size()) != 0)
      std::swap_ranges(Here, Here + Page.size(), There);
  }
}

/// Gives the host's memory what either side has changed. The device's changes
/// count where both have made some.
void merge(CapturedCopy &Copy) {
  for (Span Element : piecesOf({0, Copy.Bytes.size()}, Copy.ElementBytes)) {
    auto HasChanged = [&](const char *Values) {
      return std::memcmp(Values + Element.Begin, &Copy.Agreed[Element.Begin],
                         Element.size()) != 0;
    };
    if (HasChanged(Copy.Aside.data()) &&
        !(Copy.IsShown && HasChanged(Copy.host())))
      std::memcpy(Copy.host() + Element.Begin, &Copy.Aside[Element.Begin],
                  Element.size());
  }
}

void unite(CapturedCopy &Copy, const Location &Where, const char *Cause) {
  warn(Where, concat("the captured copy of ", quote(Copy.Name),
                     " becomes one with the host's, since ", Cause));
  if (!Copy.IsShown)
    merge(Copy);
  remove(Copy);
}

constexpr const char *OtherThread = "another thread may use it";

void move(CapturedCopy &Copy, Span Bytes, bool ToDevice) {
  Bytes = Bytes.clip(Copy.Bytes);
  Int Offset = Bytes.Begin - Copy.Bytes.Begin;
  char *Host = toPointer(Bytes.Begin), *Device = &Copy.Aside[Offset];
  if (ToDevice)
    std::memcpy(Device, Host, Bytes.size());
  else
    copyChanged(Host, Device, Host, Bytes.size());
  std::memcpy(&Copy.Agreed[Offset], Device, Bytes.size());
}

void update(Span Bytes, bool IsWhole, bool ToDevice, const Location &Where) {
  for (const auto &Copy : overlapping(Bytes)) {
    if (Copy->IsShown)
      unite(*Copy, Where, OtherThread);
    else
      move(*Copy, IsWhole ? Copy->Bytes : Bytes, ToDevice);
  }
}

bool isCaptured(const Item &Clause) {
  return Clause.Flags & ACCC_CAPTURE && Clause.statesRange() &&
         !Clause.Doubtful && !Clause.IsPointerTable && !Clause.isConstant();
}

} // namespace

bool hasCapturedData() { return HasCopies; }

CapturedData::CapturedData(Items Named, const Location &Where)
    : Clauses(std::move(Named)), Where(Where) {
  std::lock_guard Lock(Mutex);
  for (const Item &Clause : Clauses | std::views::filter(isCaptured)) {
    std::vector<Span> Present;
    for (const auto &Copy : overlapping(Clause.Core))
      Present.push_back(Copy->Bytes);
    for (Span Bytes : subtract(Clause.Core, Present)) {
      std::string Values(toPointer(Bytes.Begin), Bytes.size());
      table()[Bytes.End] = Own.emplace_back(new CapturedCopy{
          Bytes, Clause.ElementBytes, Clause.Name, Where,
          Clause.zeroes() ? std::string(Bytes.size(), 0) : Values,
          std::move(Values)});
      HasCopies = true;
    }
  }
}

CapturedData::~CapturedData() {
  std::lock_guard Lock(Mutex);
  std::ranges::sort(Own);
  for (const Item &Clause : Clauses) {
    if (Clause.Action == ACCC_UPDATE_HOST || Clause.Flags & ACCC_ALWAYS_OUT)
      update(Clause.Core, !Clause.isBounded(), false, Where);
    if (!Clause.copiesOut())
      continue;
    for (const auto &Copy : overlapping(Clause.Core))
      if (std::ranges::binary_search(Own, Copy))
        // The host keeps what it has between the rows of a sub-block.
        Clause.Rows ? merge(*Copy) : move(*Copy, Clause.Core, false);
  }
  for (const auto &Copy : Own)
    if (!Copy->IsUnited)
      remove(*Copy);
}

CapturedView::CapturedView(const Location &Where) {
  std::lock_guard Lock(Mutex);
  CapturedCopies Others;
  for (const auto &[End, Copy] : table())
    (Copy->Maker == std::this_thread::get_id() ? Shown : Others)
        .push_back(Copy);
  // Threads that each pass through the same directive have data of their own.
  for (const auto &Copy : Others)
    if (std::ranges::none_of(Shown, [&](const auto &Own) {
          return Own->Where.File == Copy->Where.File &&
                 Own->Where.Line == Copy->Where.Line;
        }))
      unite(*Copy, Where, OtherThread);
  for (const auto &Copy : Shown) {
    exchange(*Copy);
    Copy->IsShown = true;
  }
  HasView = true;
}

CapturedView::~CapturedView() {
  std::lock_guard Lock(Mutex);
  for (const auto &Copy : Shown) {
    Copy->IsUnited ? merge(*Copy) : exchange(*Copy);
    Copy->IsShown = false;
  }
  HasView = false;
}

bool CapturedView::isOpen() { return HasView; }

void updateCaptured(const Items &Clauses, const Location &Where) {
  std::lock_guard Lock(Mutex);
  for (const Item &Clause : Clauses) {
    if (Clause.attaches())
      update(Span::at(Clause.Slot, sizeof(void *)), false, true, Where);
    if (Clause.Action == ACCC_UPDATE_DEVICE || Clause.Flags & ACCC_ALWAYS_IN)
      update(Clause.Core, !Clause.isBounded(), true, Where);
    // A construct does these at its exit.
    bool StandsAlone = Where.Construct == acc_construct_update ||
                       Where.Construct == acc_construct_exit_data ||
                       Where.Construct == acc_construct_runtime_api;
    if (StandsAlone &&
        (Clause.Action == ACCC_UPDATE_HOST || Clause.Flags & ACCC_ALWAYS_OUT))
      update(Clause.Core, !Clause.isBounded(), false, Where);
  }
}

void uniteCaptured(Int Address, const Location &Where) {
  std::lock_guard Lock(Mutex);
  for (const auto &Copy : overlapping(Span::at(Address, 1)))
    unite(*Copy, Where, "the program asks for its address");
}

} // namespace accc::runtime
