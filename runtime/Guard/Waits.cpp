//===- Waits.cpp - Functions that sleep on the program's memory -----------===//
//
// A region's range may take in a lock, as that of a whole allocation does. The
// kernel reads the lock again when a sleep resumes, as after SIGCONT.
//
//===----------------------------------------------------------------------===//

#include "Guard/Routes.h"

#include <cerrno>
#include <pthread.h>

namespace accc::runtime {

namespace {

/// Most locks are free, and need no pin.
template <typename Lock, int (*Try)(Lock *), int (*Wait)(Lock *)>
int acquire(Lock *Wanted) {
  if (int Status = Try(Wanted); Status != EBUSY)
    return Status;
  int Pin = Call::useFromNowOn(toAddress(Wanted), sizeof(Lock), true);
  int Status = Wait(Wanted);
  unpin(Pin);
  return Status;
}

constexpr Wrapper Wrappers[] = {
    {"pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait cnd_wait "
     "cnd_timedwait thrd_sleep",
     "ss"},
    {"pthread_mutex_timedlock pthread_mutex_clocklock "
     "pthread_rwlock_timedrdlock pthread_rwlock_timedwrlock "
     "pthread_rwlock_clockrdlock pthread_rwlock_clockwrlock "
     "pthread_barrier_wait sem_wait sem_timedwait sem_clockwait mtx_lock "
     "mtx_timedlock",
     "s"}};

} // namespace

void addWaitRoutes(Routes &All) {
  All.add(Wrappers);
  All.addReplacement(
      "pthread_mutex_lock",
      toAddress(
          acquire<pthread_mutex_t, pthread_mutex_trylock, pthread_mutex_lock>));
  All.addReplacement(
      "pthread_rwlock_rdlock",
      toAddress(acquire<pthread_rwlock_t, pthread_rwlock_tryrdlock,
                        pthread_rwlock_rdlock>));
  All.addReplacement(
      "pthread_rwlock_wrlock",
      toAddress(acquire<pthread_rwlock_t, pthread_rwlock_trywrlock,
                        pthread_rwlock_wrlock>));
}

} // namespace accc::runtime
