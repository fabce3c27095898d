// The profile, the trace, ACCC_VERIFY and a debugger all see the threads.
// RUN: accc -O2 -g %s -o %t
// RUN: export ACC_DEVICE_TYPE=multicore ACC_NUM_CORES=3
// RUN: env ACCC_PROFILE=1 %t 2>&1 | FileCheck %s --check-prefix=PROFILE
// RUN: env ACCC_PROFILE=%t.json %t && FileCheck %s --check-prefix=TRACE < %t.json
// RUN: env ACCC_VERIFY=1 ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --check-prefix=RIGHT
// RUN: env ACCC_VERIFY=1 not %t race 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: accc -g %s -o %t.g && gdb -nx -batch -ex 'break tools.c:18' -ex run -ex backtrace %t.g \
// RUN:   | FileCheck %s --check-prefix=GDB
#include <stdio.h>

enum { N = 100000 };
static int a[N], at[N];

static void square(int *to, const int *index) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    to[index[i]] = i % 100 * (i % 100);
}

int main(int count, char **arguments) {
  for (int i = 0; i < N; i++)
    at[i] = count > 1 ? i / 2 : N - 1 - i;
  square(a, at);
  printf("last %d\n", a[0]);
}

// PROFILE: 16, region: 1 time
// PROFILE: 17, kernel: 1 launch
// TRACE: square_line17
// RIGHT: launch kernel {{.*}} device=threads
// RIGHT: last 9801
// RACE: error: ACCC_VERIFY: 'to[1]' is written
// GDB: #0 {{.*}}square_line17{{.*}}tools.c:18
