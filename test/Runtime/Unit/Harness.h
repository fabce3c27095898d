//===- Harness.h - Directives and plans, written by hand --------*- C++ -*-===//

#ifndef ACCC_RUNTIME_UNIT_HARNESS_H
#define ACCC_RUNTIME_UNIT_HARNESS_H

#include "accc_runtime.h"
#include "openacc.h"

#include "gtest/gtest.h"

#include <CL/cl.h>
#include <algorithm>
#include <atomic>
#include <functional>
#include <string>
#include <vector>

namespace accc::test {

/// What the runtime has asked of OpenCL since the test began.
struct Counts {
  std::atomic<long> Uploaded, Downloaded, Transfers, Launches, Compilations;
  /// Of any other kind that a launch might make.
  std::atomic<long> Arguments, Waits, EventWaits, Buffers;
  /// References to events that the runtime holds.
  std::atomic<long> Events;
  /// Builds that do not ask for correctly rounded division and square roots.
  std::atomic<long> InexactBuilds;
};
extern Counts Seen;

enum class Call {
  None,
  Start,
  Allocate,
  Build,
  Load,
  Argument,
  Launch,
  Read,
  Write,
  Wait
};
/// Lets \p Successes more calls of one kind succeed, and fails the rest.
void failCalls(Call Kind, int Successes = 0);
void hideDeviceExtensions();
/// Kills the process when it has written half of its next entry of the cache.
void killWhileCaching();
/// Makes the driver say that kernels allow no larger work-groups.
void limitKernelGroups(size_t Items);

template <typename T> accc_int addressOf(T *Pointer) {
  return reinterpret_cast<accc_int>(Pointer);
}

struct Clause {
  accc_clause Raw;
  std::vector<accc_range> Ranges;
};

/// x[First:Second], on an array of ints.
Clause range(int Action, const int *Base, long First, long Second,
             unsigned Flags = 0);
template <typename T> Clause whole(int Action, const T &Object) {
  return {{"x", Action, 0, static_cast<const void *>(&Object), sizeof(T)}};
}
inline Clause all(int Action, const std::vector<int> &Data) {
  return range(Action, Data.data(), 0, long(Data.size()));
}

class Directive {
public:
  Directive(std::vector<Clause> List = {}, unsigned Flags = 0,
            int Async = ACCC_ASYNC_SYNC);
  Directive(const Directive &) = delete;
  operator const accc_directive *() const { return &Raw; }

private:
  std::vector<Clause> List;
  std::vector<accc_clause> Clauses;
  accc_directive Raw;
};

void enter(std::vector<Clause> List, int Async = ACCC_ASYNC_SYNC);
void leave(std::vector<Clause> List, unsigned Flags = 0);
void update(std::vector<Clause> List, int Async = ACCC_ASYNC_SYNC);

class DataRegion {
public:
  explicit DataRegion(std::vector<Clause> List) {
    accc_data(&Scope, Directive(std::move(List)));
  }
  ~DataRegion() { accc_scope_end(&Scope); }

private:
  accc_scope Scope = {};
};

/// Work-item i of each does:
enum Kernel {
  /// a[i] = b[i] + k
  Add,
  /// ((int **)a)[i][j] += j, for j below k
  AddToRows
};

void launch(accc_region *Region, Kernel Which, long Items, const accc_array &A,
            const accc_array &B, int K);
accc_array reads(const int *Data, long Count, unsigned Flags = 0);
accc_array writes(int *Data, long Count, unsigned Flags = ACCC_OVERWRITTEN);
/// Calls accc_map.
bool map(accc_region *Region, std::vector<accc_array> &Arrays, double Work = 0);

using Launcher = std::function<bool(accc_region *)>;

/// Returns whether the device ran it; if not, \p Host has.
bool compute(
    const Launcher &Body, const std::function<void()> &Host = [] {},
    const Directive &Clauses = {}, unsigned PlanFlags = 0);

/// To[i] = From[i] + K, as a compute construct.
bool add(int *To, const int *From, long Count, int K,
         const Directive &Clauses = {}, unsigned PlanFlags = 0,
         double Work = 0);
inline bool bump(std::vector<int> &Data, int K, const Directive &Clauses = {}) {
  return add(Data.data(), Data.data(), long(Data.size()), K, Clauses,
             ACCC_MAY_OVERLAP);
}

/// The same as a nest that may be cut into chunks.
bool addInChunks(int *To, const int *From, long Count, int K);

/// From, From + 1, ...
std::vector<int> ramp(long Count, int From = 0);
bool isShared();

/// The queue runs nothing more until the event is released.
cl_event holdUpQueue(int Async);
void release(cl_event Gate);

/// Runs \p Action in a child of this process, which exits with 2 if an
/// expectation fails.
pid_t startChild(const std::function<void()> &Action);
/// Waits for \p Child. Returns its exit status, or minus its signal.
int statusOf(pid_t Child);

class Runtime : public testing::Test {
  void SetUp() override;
  void TearDown() override;
};

/// Requires the right answer, and returns whether the device gave it.
bool runRegion(unsigned Flags = 0, unsigned PlanFlags = 0, double Work = 0);

/// For what only a device with its own memory shows.
class Separate : public Runtime {
  void SetUp() override;
};

/// Runs \p Statement in a new process, where the runtime has not started.
#define EXPECT_IN_NEW_PROCESS(Statement, Code, Pattern)                        \
  do {                                                                         \
    GTEST_FLAG_SET(death_test_style, "threadsafe");                            \
    EXPECT_EXIT(                                                               \
        {                                                                      \
          Statement;                                                           \
          std::exit(testing::Test::HasFailure() ? 2 : 0);                      \
        },                                                                     \
        testing::ExitedWithCode(Code), Pattern);                               \
  } while (false)

} // namespace accc::test

#endif // ACCC_RUNTIME_UNIT_HARNESS_H
