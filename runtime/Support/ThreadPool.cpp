//===- ThreadPool.cpp - Threads that wait to share a job ------------------===//

#include "Support/ThreadPool.h"
#include "Support/Threads.h"

#include <sched.h>
#include <thread>
#include <utility>

namespace accc::runtime {

int usableCores() {
  cpu_set_t Cores;
  return sched_getaffinity(0, sizeof Cores, &Cores) == 0
             ? CPU_COUNT(&Cores)
             : int(std::thread::hardware_concurrency());
}

void ThreadPool::grow(int Members) {
  std::lock_guard Lock(Mutex);
  if (Threads >= Members)
    return;
  MakingHelpers Meanwhile;
  try {
    for (; Threads < Members; ++Threads)
      std::thread(&ThreadPool::serve, this).detach();
  } catch (const std::system_error &) {
    // Those that there are do the job.
    return;
  }
}

void ThreadPool::run(int Members, const Task &Each) {
  std::lock_guard Alone(Turn);
  grow(Members);
  std::unique_lock Lock(Mutex);
  Job = &Each;
  Joined = 0;
  Wanted = Members - 1;
  Posted.notify_all();
  work(Lock);
  Wanted = 0;
  Left.wait(Lock, [&] { return Working == 0; });
  if (Failure)
    std::rethrow_exception(std::exchange(Failure, nullptr));
}

void ThreadPool::serve() {
  for (std::unique_lock Lock(Mutex);;) {
    Posted.wait(Lock, [&] { return Wanted > 0; });
    --Wanted;
    work(Lock);
    Left.notify_one();
  }
}

void ThreadPool::work(std::unique_lock<std::mutex> &Lock) {
  std::exception_ptr Thrown;
  int Member = Joined++;
  ++Working;
  Lock.unlock();
  try {
    (*Job)(Member);
  } catch (...) {
    Thrown = std::current_exception();
  }
  Lock.lock();
  --Working;
  if (!Failure)
    Failure = Thrown;
}

} // namespace accc::runtime
