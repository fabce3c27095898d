//===- Choice.cpp - The fastest of several outlines -----------------------===//

#include "Schedule/Loops/Choice.h"

#include "IR/Build.h"
#include "IR/Messages.h"

using namespace accc::ir;

namespace accc::schedule {

/// Choices are compared with every unknown size at each of these.
constexpr double UsualSize = 1500, HugeSize = 1e6;
/// A choice must be this much faster to displace a simpler one.
constexpr double Margin = 1.1;
/// And this much at one size for the launch to be given the choice.
constexpr double VersionMargin = 2;

static double timeOf(const Outline &Choice, double Size) {
  return evaluate(Choice.Estimate.Time, Size);
}

double usualTime(const Outline &Choice) { return timeOf(Choice, UsualSize); }

static bool isFaster(const Cost &A, const Cost &B, double Size) {
  return evaluate(A.Time, Size) * Margin < evaluate(B.Time, Size);
}

bool isAlwaysFaster(const Cost &A, const Cost &B) {
  return isFaster(A, B, UsualSize) && isFaster(A, B, HugeSize);
}

static Outline &best(std::vector<Outline> &Choices, double Size) {
  Outline *Best = Choices.data();
  for (Outline &Next : llvm::drop_begin(Choices))
    if (isFaster(Next.Estimate, Best->Estimate, Size))
      Best = &Next;
  return *Best;
}

Outline fastest(std::vector<Outline> Choices) {
  return std::move(best(Choices, UsualSize));
}

Outline choose(std::vector<Outline> Choices, const Location &Where) {
  llvm::erase_if(Choices,
                 [](const Outline &Choice) { return Choice.Kernels.empty(); });
  if (Choices.empty())
    return {};
  Outline &Small = best(Choices, UsualSize), &Large = best(Choices, HugeSize);
  if (&Small == &Large ||
      timeOf(Small, HugeSize) <= VersionMargin * timeOf(Large, HugeSize))
    return std::move(Small);
  if (usualTime(Large) < VersionMargin * usualTime(Small))
    return std::move(Large);
  ExprRef IsSmall = lt(Small.Estimate.Time, Large.Estimate.Time);
  Cost Estimate = Cost::choose(IsSmall, Small.Estimate, Large.Estimate);
  for (auto &Entry : Small.Kernels)
    Entry.second.Notes.push_back(msg::ChosenAtLaunch());
  Outline Both = {.Stmts = {{If{IsSmall, std::exchange(Small.Stmts, {}),
                                std::exchange(Large.Stmts, {})},
                             Where}}};
  Both.append(std::move(Small));
  Both.append(std::move(Large));
  Both.Estimate = Estimate;
  return Both;
}

} // namespace accc::schedule
