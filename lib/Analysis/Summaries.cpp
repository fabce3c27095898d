//===- Summaries.cpp - A few accesses that cover many ---------------------===//

#include "Analysis/Summaries.h"

#include "IR/Build.h"

#include <numeric>

using namespace accc::ir;

namespace accc::analysis {

namespace {

/// Accesses whose offsets differ by constants.
struct Family {
  Access First;
  /// The distances from the first are multiples of Step.
  int64_t Origin, Low = 0, High = 0, Step = 0;

  void add(int64_t Constant) {
    Low = std::min(Low, Constant - Origin);
    High = std::max(High, Constant - Origin);
    Step = std::gcd(Step, Constant - Origin);
  }

  Access cover(Knowledge &Known) const {
    if (!Step)
      return First;
    Access All = First;
    const Var *Member = Known.makeCounter();
    All.Reach.Loops.push_back({Member, i64(Low / Step), i64(High / Step + 1)});
    All.Place = withOffset(First.Place, First.offset() + use(Member) * Step);
    return All;
  }
};

} // namespace

std::vector<Access> summarize(Knowledge &Known,
                              const Knowledge::Scope &Changing,
                              llvm::ArrayRef<Access> Many) {
  std::vector<Family> Families;
  llvm::StringMap<size_t> Positions;
  for (Access A : Many) {
    llvm::erase_if(A.Reach.Guards, [&](const ExprRef &Guard) {
      return readsMemory(Guard) || mentions(Guard, Changing.Vars);
    });
    Polynomial Offset(A.offset());
    int64_t Constant = Offset.coefficientOf({});
    Offset.add({-Constant, {}});
    std::string Kind = {static_cast<char>(A.Place->Ty),
                        static_cast<char>(A.Writes)};
    auto [Entry, IsNew] = Positions.try_emplace(
        Kind + keyOf(A.Commutes) + "|" + keyOf(Offset.toExpr()) + "|" +
            keyOf(llvm::ArrayRef(A.Place->Ops).drop_front()) + "|" +
            keyOf(A.Reach.conditions()),
        Families.size());
    if (IsNew)
      Families.push_back({A, Constant});
    Families[Entry->second].add(Constant);
  }
  std::vector<Access> Few;
  Few.reserve(Families.size());
  for (const Family &Each : Families)
    Few.push_back(Each.cover(Known));
  return Few;
}

} // namespace accc::analysis
