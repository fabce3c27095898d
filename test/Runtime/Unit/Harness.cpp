//===- Harness.cpp - Directives and plans, written by hand ----------------===//

#include "Harness.h"

#include <numeric>
#include <sys/wait.h>
#include <unistd.h>

namespace accc::test {
namespace {

const char *const Head[] = {R"(
#define PARAMETERS __global char *a, long a_at, __global char *b, long b_at, int k
)",
                            nullptr};
const char *const AddSource[] = {R"(
__kernel void add(PARAMETERS) {
  long i = get_global_id(0);
  ((__global int *)(a + a_at))[i] = ((__global int *)(b + b_at))[i] + k;
}
)",
                                 nullptr};
const char *const AddToRowsSource[] = {R"(
__kernel void add_to_rows(PARAMETERS) {
  __global int *row = (__global int *)((__global ulong *)(a + a_at))[get_global_id(0)];
  for (int j = 0; j < k; j++)
    row[j] += j;
}
)",
                                       nullptr};
const accc_kernel Kernels[] = {
    {"add", AddSource, nullptr, 0, 1, 0},
    {"add_to_rows", AddToRowsSource, nullptr, 0, 1, 0}};
void *Cache = nullptr;

void resetCounts() {
  Seen.Uploaded = Seen.Downloaded = Seen.Transfers = Seen.Launches = 0;
  Seen.Arguments = Seen.Waits = Seen.Buffers = 0;
}

void addOnHost(int *To, const int *From, long Count, int K) {
  for (long I = 0; I < Count; ++I)
    To[I] = From[I] + K;
}

} // namespace

Clause range(int Action, const int *Base, long First, long Second,
             unsigned Flags) {
  return {{"x", Action, Flags, Base, -1}, {{First, Second, sizeof(int)}}};
}

Directive::Directive(std::vector<Clause> Given, unsigned Flags, int Async)
    : List(std::move(Given)) {
  for (const Clause &Each : List) {
    Clauses.push_back(Each.Raw);
    Clauses.back().rank = int(Each.Ranges.size());
    Clauses.back().ranges = Each.Ranges.data();
  }
  Raw = {"user.c",
         "work",
         7,
         ACCC_INTERFACE,
         Flags,
         Async,
         int(Clauses.size()),
         Clauses.data()};
}

void enter(std::vector<Clause> List, int Async) {
  accc_enter_data(Directive(std::move(List), 0, Async));
}
void leave(std::vector<Clause> List, unsigned Flags) {
  accc_exit_data(Directive(std::move(List), Flags));
}
void update(std::vector<Clause> List, int Async) {
  accc_update(Directive(std::move(List), 0, Async));
}

void launch(accc_region *Region, Kernel Which, long Items, const accc_array &A,
            const accc_array &B, int K) {
  accc_grid Grid = {{Items, 1, 1}, {1, 1, 1}};
  accc_arg Arguments[] = {{&A, 0}, {&B, 0}, {&K, sizeof K}};
  accc_launch(Region, Which, 8, &Grid, Arguments, 3);
}

accc_array reads(const int *Data, long Count, unsigned Flags) {
  return {"from", addressOf(Data), 0, Count * long(sizeof(int)), 0, 0, Flags};
}

accc_array writes(int *Data, long Count, unsigned Flags) {
  return {"to", addressOf(Data), 0, 0, 0, Count * long(sizeof(int)), Flags};
}

bool map(accc_region *Region, std::vector<accc_array> &Arrays, double Work) {
  accc_cost Cost = {Work, 0, 1, 0};
  return accc_map(Region, Arrays.data(), int(Arrays.size()), &Cost);
}

bool compute(const Launcher &Body, const std::function<void()> &Host,
             const Directive &Clauses, unsigned PlanFlags) {
  auto Forward = [](accc_region *Region, const accc_int *Captures) -> int {
    return (*reinterpret_cast<const Launcher *>(*Captures))(Region);
  };
  accc_program Program = {Head, Kernels, 2, 0, 1, 0};
  accc_plan Plan = {Body ? +Forward : nullptr,
                    "it prints",
                    PlanFlags,
                    Program,
                    Program,
                    &Cache};
  accc_int Capture = addressOf(&Body);
  accc_scope Scope = {};
  bool OnDevice = accc_compute(&Scope, Clauses, &Plan, &Capture);
  if (!OnDevice)
    Host();
  accc_scope_end(&Scope);
  return OnDevice;
}

bool add(int *To, const int *From, long Count, int K, const Directive &Clauses,
         unsigned PlanFlags, double Work) {
  auto Body = [&](accc_region *Region) {
    std::vector Arrays = {writes(To, Count), reads(From, Count)};
    if (!map(Region, Arrays, Work))
      return false;
    launch(Region, Add, Count, Arrays[0], Arrays[1], K);
    return true;
  };
  auto Host = [&] { addOnHost(To, From, Count, K); };
  return compute(Body, Host, Clauses, PlanFlags);
}

bool addInChunks(int *To, const int *From, long Count, int K) {
  auto Body = [&](accc_region *Region) {
    std::vector Arrays = {writes(To, Count), reads(From, Count)};
    accc_may_cut(Region, 8 * Count, true);
    accc_add_nest(Region, true, false);
    accc_add_window(Region, &Arrays[0], 4, 0, 0, 0, 4);
    accc_add_window(Region, &Arrays[1], 4, 0, 4, 0, 0);
    if (!map(Region, Arrays))
      return false;
    for (accc_start_nest(Region, 0, 0, Count, 1); accc_next_chunk(Region);) {
      long First = accc_chunk_begin(Region);
      std::vector Shifted = Arrays;
      for (accc_array &Each : Shifted)
        Each.offset += 4 * First;
      launch(Region, Add, accc_chunk_end(Region) - First, Shifted[0],
             Shifted[1], K);
    }
    return true;
  };
  return compute(
      Body, [&] { addOnHost(To, From, Count, K); }, {}, ACCC_MAY_OVERLAP);
}

bool runRegion(unsigned Flags, unsigned PlanFlags, double Work) {
  std::vector<int> Data = ramp(200);
  bool OnDevice =
      add(&Data[0], &Data[100], 100, 1, {{}, Flags}, PlanFlags, Work);
  Data.resize(100);
  EXPECT_EQ(Data, ramp(100, 101));
  return OnDevice;
}

std::vector<int> ramp(long Count, int From) {
  std::vector<int> Values(Count);
  std::iota(Values.begin(), Values.end(), From);
  return Values;
}

bool isShared() {
  return acc_get_property(0, acc_device_current,
                          acc_property_shared_memory_support);
}

cl_event holdUpQueue(int Async) {
  cl_event Gate = clCreateUserEvent(
      static_cast<cl_context>(acc_get_current_opencl_context()), nullptr);
  EXPECT_EQ(clEnqueueBarrierWithWaitList(
                static_cast<cl_command_queue>(acc_get_opencl_queue(Async)), 1,
                &Gate, nullptr),
            CL_SUCCESS);
  return Gate;
}

void release(cl_event Gate) {
  clSetUserEventStatus(Gate, CL_COMPLETE);
  clReleaseEvent(Gate);
}

pid_t startChild(const std::function<void()> &Action) {
  pid_t Child = fork();
  if (Child == 0) {
    Action();
    _exit(testing::Test::HasFailure() ? 2 : 0);
  }
  return Child;
}

int statusOf(pid_t Child) {
  int Status = -1;
  waitpid(Child, &Status, 0);
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : -WTERMSIG(Status);
}

void Runtime::SetUp() { resetCounts(); }

void Runtime::TearDown() {
  failCalls(Call::None);
  acc_wait_all();
}

void Separate::SetUp() {
  resetCounts();
  if (isShared())
    GTEST_SKIP() << "the device shares the host's memory";
}

} // namespace accc::test
