// ACCC_TUNE runs a nest many times, yet each update happens once. Later runs
// take the winner from the file.
//
// RUN: accc -O1 %s -o %t && gcc -w %s -o %t.plain && %t.plain > %t.expected
// RUN: rm -rf %t.cache
// DEFINE: %{run} = env ACCC_OFFLOAD=always ACCC_SCHEDULE=gpu ACCC_MEMORY=separate \
// DEFINE:   ACC_NOTIFY=1 ACCC_CACHE_DIR=%t.cache %t 2> %t.err | diff - %t.expected
// RUN: export ACCC_TUNE=1; %{run}; unset ACCC_TUNE
// RUN: FileCheck %s --check-prefix=TUNING < %t.err
// RUN: FileCheck %s --check-prefix=FILE < %t.cache/tuning.txt
//
// TUNING-COUNT-40: launch kernel
// TUNING: tuned file={{.*}}tuning.c function=main nest={{.*}} way={{.*}} usual=points
// TUNING-NOT: tuned
// FILE: {{^}}1 "{{.+}}" "{{.*}}tuning.c" "main" {{[0-9]+}}.0.4 13 {{[a-z/0-9]+$}}
// FILE-NOT: main
//
// The last line for a nest counts. This one is in the first format, as an editor
// may save it, among lines that cannot be used.
// RUN: sed -E 's, [^ ]+$, points/32,' %t.cache/tuning.txt > %t.line
// RUN: (printf '\xef\xbb\xbf'; cat %t.cache/tuning.txt; printf '\n9 later\n1 "cut\n'; \
// RUN:  tr '\n' '\r' < %t.line) > %t.edited
// RUN: cp %t.edited %t.cache/tuning.txt
// RUN: %{run}
// RUN: FileCheck %s --check-prefix=LATER < %t.err
// RUN: cmp %t.edited %t.cache/tuning.txt
//
// LATER: tuning.txt has lines from a later accc
// LATER: line 4 of {{.*}}tuning.txt is damaged
// LATER-COUNT-3: launch kernel {{.*}} block=32 items=5024
// LATER-NOT: block=32
#include <stdio.h>

enum { N = 5000 };
static _Alignas(16) float a[N], b[N];

int main(void) {
  float sum = 0;
  for (int i = 0; i < N; i++)
    b[i] = i % 7;
  for (int step = 0; step < 3; step++) {
#pragma acc region
    for (int i = 0; i < N; i++)
      a[i] = 2 * a[i] + b[i];
  }
  // Another shape would round this sum differently, so it is not tuned.
#pragma acc region
  for (int i = 0; i < N; i++)
    sum += a[i];
  printf("%.0f\n", sum);
}
