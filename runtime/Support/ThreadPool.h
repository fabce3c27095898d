//===- ThreadPool.h - Threads that wait to share a job ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_THREADPOOL_H
#define ACCC_RUNTIME_SUPPORT_THREADPOOL_H

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>

namespace accc::runtime {

/// The cores that this process may run on.
int usableCores();

/// Its threads never end, so it must never be destroyed.
class ThreadPool {
public:
  /// Takes a number that no other member of the job has, from 0.
  using Task = std::function<void(int Member)>;

  /// Runs \p Each on this thread, and on the others of up to \p Members that
  /// come before this one is done. Throws what one of them has. One job runs at
  /// a time.
  void run(int Members, const Task &Each);
  /// Starts threads ahead of the first job.
  void grow(int Members);

private:
  void serve();
  void work(std::unique_lock<std::mutex> &Lock);

  std::mutex Turn;
  std::mutex Mutex;
  std::condition_variable Posted;
  std::condition_variable Left;
  const Task *Job = nullptr;
  std::exception_ptr Failure;
  int Threads = 1;
  int Joined = 0;
  int Wanted = 0;
  int Working = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_THREADPOOL_H
