//===- TraceTest.cpp - Notices, profiles and callbacks --------------------===//

#include "Harness.h"
#include "acc_prof.h"

namespace accc::test {
namespace {

void runWith(const char *Variable, const char *Value, int Rounds) {
  setenv("ACCC_MEMORY", "separate", 1);
  setenv(Variable, Value, 1);
  std::vector<int> From = ramp(1000), To(1000);
  for (int Round = 0; Round < Rounds; ++Round)
    add(To.data(), From.data(), 1000, Round);
  compute(nullptr);
}

TEST_F(Runtime, NotifyTellsOfEachStep) {
  EXPECT_IN_NEW_PROCESS(
      runWith("ACC_NOTIFY", "3", 1), 0,
      "^upload data file=user.c function=work line=7 device=0 variable=from "
      "bytes=4000\n"
      "launch kernel file=user.c function=work line=8 device=0 grid=1000 "
      "block=1 items=1000\n"
      "download data [^\n]* variable=to bytes=4000\n"
      "host run file=user.c function=work line=7 cause=it prints\n$");
}

TEST_F(Runtime, TheProfileSumsByLineAndAdvises) {
  EXPECT_IN_NEW_PROCESS(
      runWith("ACCC_PROFILE", "1", 5), 0,
      "user.c, work:\n"
      " +7, region: 5 times.*"
      " +7, host run: 1 time, [^\n]* because it prints\n"
      " +7, upload 'from': 5 times, [^\n]* 20000 bytes.*"
      " +8, kernel: 5 launches.*"
      "advice: user.c:7: 'from' went to the device unchanged 4 times"
      ".*copyin.from.*times at most");
}

std::vector<acc_event_t> Events;

void record(acc_prof_info *General, acc_event_info *Specific, acc_api_info *) {
  Events.push_back(General->event_type);
  if (General->event_type == acc_ev_enqueue_launch_start) {
    EXPECT_EQ(General->line_no, 8);
    EXPECT_STREQ(Specific->launch_event.kernel_name, "add");
    Specific->launch_event.tool_info = &Events;
  } else if (General->event_type == acc_ev_enqueue_launch_end) {
    EXPECT_EQ(Specific->launch_event.tool_info, &Events);
  }
}

TEST_F(Runtime, ToolsHearOfEvents) {
  const std::vector Wanted = {
      acc_ev_compute_construct_start, acc_ev_enqueue_launch_start,
      acc_ev_enqueue_launch_end, acc_ev_compute_construct_end};
  std::vector<int> Data = ramp(100);
  for (acc_event_t Event : Wanted)
    acc_prof_register(Event, record, acc_reg);
  bump(Data, 1);
  for (acc_event_t Event : Wanted)
    acc_prof_unregister(Event, record, acc_reg);
  bump(Data, 1);
  EXPECT_EQ(Events, Wanted);
}

} // namespace
} // namespace accc::test
