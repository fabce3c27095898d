//===- Trials.cpp - Times each way of one nest ----------------------------===//

#include "Tuning/Trials.h"

#include "Support/Messages.h"
#include "Support/Settings.h"

#include <algorithm>

namespace accc::runtime {

/// The first of them also pays for building and loading the kernel.
constexpr int Rounds = 4;
/// A smaller gain over the usual way is taken for noise.
constexpr double LeastGain = 1.03;

Trials::Trials(const Ways &Offered, TuningKey Key)
    : Offered(Offered), Key(std::move(Key)) {
  while (!Offered.nameOf(int(Times.size())).empty())
    Times.push_back(Clock::duration::max());
  for (int Round = 0; Round < Rounds; ++Round)
    for (int Way = 0; Way < int(Times.size()); ++Way)
      if (Offered.isPossible(Way))
        Order.push_back(Way);
}

int Trials::start() {
  Started = Clock::now();
  return Order[Done];
}

void Trials::stop() {
  Clock::duration &Best = Times[Order[Done++]];
  Best = std::min(Best, Clock::now() - Started);
}

int Trials::decide() const {
  int Winner = int(std::ranges::min_element(Times) - Times.begin());
  double Gain =
      double(Times[Offered.Usual].count()) / double(Times[Winner].count());
  if (Gain < LeastGain)
    Winner = Offered.Usual;
  recordTuning(Key, std::string(Offered.nameOf(Winner)));
  if (settings().NotifyLaunches)
    printLine(concat("tuned file=", Key.File, " function=", Key.Function,
                     " nest=", Key.Nest, " way=", Offered.nameOf(Winner),
                     " usual=", Offered.nameOf(Offered.Usual),
                     " gain=", Gain < LeastGain ? 1 : Gain));
  return Winner;
}

} // namespace accc::runtime
