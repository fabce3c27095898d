//===- Workers.h - The host's threads that share one region -----*- C++ -*-===//

#ifndef ACCC_RUNTIME_THREADS_WORKERS_H
#define ACCC_RUNTIME_THREADS_WORKERS_H

#include "Support/JumpGuard.h"
#include "Support/ThreadPool.h"
#include "accc_runtime.h"

#include <span>

namespace accc::runtime {

/// The fastest that this machine can run.
accc_entry *bestEntryOf(const accc_task &Task);

/// This thread, and as many of the process's pool as leave a core to each other
/// thread that is in a region, or in the same OpenMP team. It must lie on the
/// stack.
class Workers {
public:
  /// The most members that a region could have now.
  static int mostMembers();

  explicit Workers(int Wanted);
  Workers(const Workers &) = delete;
  ~Workers();

  int size() const { return Members; }

  /// Runs \p Items work-items of a kernel: the first ones, or those in
  /// \p Chosen. Unless \p Misses is null, it is checked.
  void run(const accc_task &Task, Int Items,
           std::span<const accc_arg> Arguments, void *Misses,
           const Int *Chosen = nullptr) const;

  template <typename Function>
  void forEach(Int Count, const Function &Action) const {
    Pool.forEach(Count, Members, Action);
  }

private:
  ThreadPool &Pool;
  const int Members;
  JumpGuard Guard;
};

/// Calls \p Action with pieces of \p Items, of \p PieceSize each, on as many
/// threads as they can keep busy.
template <typename Function>
void shareOut(Span Items, Int PieceSize, const Function &Action) {
  auto Pieces = piecesOf(Items, PieceSize);
  Workers(int(std::clamp<Int>(std::ssize(Pieces), 1, Workers::mostMembers())))
      .forEach(std::ssize(Pieces), [&](Int Index) { Action(Pieces[Index]); });
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_THREADS_WORKERS_H
