// Only what a region writes comes back: another thread may own the rest. A tool
// stands in for that thread, and writes while each kernel is being launched.
// RUN: accc -O1 %s -o %t
// RUN: %simulated env ACCC_OFFLOAD=always ACCC_MEMORY=separate %t | FileCheck %s
// RUN: env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACCC_SCHEDULE=gpu %t large | FileCheck %s
// CHECK: 0 wrong, 0 without a launch
#include <acc_prof.h>
#include <stdio.h>
#include <stdlib.h>

static void (*meanwhile)(void);
static int n, launches, wrong, unlaunched, failures;
static char *bytes;
static short *shorts;
static float *floats;
static double *doubles;

static void launching(acc_callback_info *info, acc_event_info *event, acc_api_info *api) {
  if (launches++ == 0) meanwhile();
}

#define GAPS(array, owns, loop)                                                \
  static void other_##array(void) {                                            \
    for (int i = 0; i < n; i++)                                                \
      if (!(owns)) array[i] = 100;                                             \
  }                                                                            \
  static void try_##array(void) {                                              \
    __typeof__(array) own = array = malloc(n * sizeof *array);                 \
    int count = n;                                                             \
    for (int i = 0; i < n; i++) array[i] = i % 5;                              \
    meanwhile = other_##array, launches = 0;                                   \
    _Pragma("acc region") loop;                                                \
    for (int i = 0; i < n; i++) wrong += array[i] != ((owns) ? i % 5 * 2 : 100); \
    unlaunched += !launches;                                                   \
    free(array);                                                               \
  }

GAPS(bytes, i % 2 == 0, for (int i = 0; i < count; i += 2) own[i] *= 2)
GAPS(shorts, i % 5 > 2, for (int i = 0; i < count; i++) if (i % 5 > 2) own[i] *= 2)
GAPS(floats, i % 1000 < 900 && i < n / 1000 * 1000,
     for (int r = 0; r < count / 1000; r++) for (int c = 0; c < 900; c++) own[r * 1000 + c] *= 2)
GAPS(doubles, i % 3 == 1, for (int i = 1; i < count; i += 3) own[i] = i % 5 * 2)

static struct { unsigned kind : 5; char mark; } cells[300];

static void mark(void) { cells[7].mark = 9; }

static void try_bit_field(void) {
  meanwhile = mark, launches = 0;
#pragma acc region
  for (int i = 0; i < 300; i++) cells[i].kind = i;
  wrong += cells[7].mark != 9 || cells[7].kind != 7;
  unlaunched += !launches;
}

static void fail(void) { failures = 41; }

static void try_scalar(void) {
  static int x[300];
  meanwhile = fail, launches = 0;
#pragma acc region
  for (int i = 0; i < 300; i++) {
    x[i]++;
    if (x[i] < 0) failures++;
  }
  wrong += failures != 41;
  unlaunched += !launches;
}

int main(int count, char **words) {
  acc_prof_register(acc_ev_enqueue_launch_start, launching, acc_reg);
  // Packed with its image, marked on the device, and through pinned memory.
  int sizes[] = {3001, 300007, 2500009};
  for (int size = 0; size < (count > 1 ? 3 : 1); size++) {
    n = sizes[size];
    try_bytes(), try_shorts(), try_floats(), try_doubles();
  }
  try_scalar();
  try_bit_field();
  printf("%d wrong, %d without a launch\n", wrong, unlaunched);
}
