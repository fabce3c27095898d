//===- RowsApart.cpp - Rows that were found apart before ------------------===//

#include "Region/RowsApart.h"
#include "Region/ConstructState.h"

#include <list>
#include <mutex>

namespace accc::runtime {

struct RowsApart {
  const ConstructState *Construct;
  std::vector<RowTouch> Rows;
  /// Sorted, and apart.
  std::vector<Span> Written, All;
};

namespace {

/// Guards the list, whose first was used last.
std::mutex Mutex;

auto &known() {
  static auto &Instance = *new std::list<std::shared_ptr<const RowsApart>>;
  return Instance;
}

bool meets(const std::vector<Span> &Spans, Span Bytes) {
  auto Next = std::ranges::upper_bound(Spans, Bytes.Begin, {}, &Span::End);
  return Next != Spans.end() && Next->overlaps(Bytes);
}

} // namespace

void rememberRows(const accc_plan &Plan, std::vector<RowTouch> Rows,
                  std::span<const Use> Uses) {
  constexpr size_t MostLists = 32, MostRows = 1 << 19;
  if (Rows.size() > MostRows)
    return;
  std::vector<Span> Written, All;
  for (const Use &Data : Uses)
    if (Data.isRow()) {
      Written.push_back(Data.Write);
      All.push_back(Data.hull());
    }
  auto New = std::make_shared<const RowsApart>(
      RowsApart{&stateOf(Plan), std::move(Rows), coalesce(std::move(Written)),
                coalesce(std::move(All))});
  // A child of fork may find it locked for good.
  std::unique_lock Lock(Mutex, std::try_to_lock);
  if (!Lock)
    return;
  auto &Known = known();
  Known.push_front(std::move(New));
  size_t Lists = 0, AllRows = 0;
  Known.remove_if([&](const auto &Each) {
    return ++Lists > MostLists || (AllRows += Each->Rows.size()) > MostRows;
  });
}

std::shared_ptr<const RowsApart> recallRows(const accc_plan &Plan,
                                            const std::vector<RowTouch> &Rows) {
  std::unique_lock Lock(Mutex, std::try_to_lock);
  if (!Lock)
    return nullptr;
  auto &Known = known();
  auto Found = std::ranges::find_if(Known, [&](const auto &Each) {
    return Each->Construct == &stateOf(Plan) && Each->Rows == Rows;
  });
  if (Found == Known.end())
    return nullptr;
  Known.splice(Known.begin(), Known, Found);
  return *Found;
}

bool areClearOf(const RowsApart &Rows, std::span<const Use> Arrays,
                std::span<const ScalarUse> Scalars) {
  auto ArrayMeets = [&](const Use &Data) {
    return meets(Rows.Written, Data.Read) || meets(Rows.All, Data.Write);
  };
  auto ScalarMeets = [&](const ScalarUse &Scalar) {
    return meets(Scalar.Flags & ACCC_WRITTEN ? Rows.All : Rows.Written,
                 Scalar.Bytes);
  };
  return std::ranges::none_of(Arrays, ArrayMeets) &&
         std::ranges::none_of(Scalars, ScalarMeets);
}

} // namespace accc::runtime
