// ACCC_VERIFY names each planted fault by variable, index and line, whatever
// order the device happens to take. The number selects the fault.
// RUN: accc -O1 %s -o %t 2>&1 | FileCheck %s --check-prefix=COMPILE --implicit-check-not=warning:
// RUN: for fault in $(seq 18); do env ACCC_VERIFY=1 not %t $fault; done 2>&1 | FileCheck %s
// RUN: env ACCC_VERIFY=1 %t 0 2>&1 | FileCheck %s --check-prefix=HARMLESS
#include <stdio.h>
#include <stdlib.h>

enum { N = 300 };
static int bins[N], at[N];

static void not_independent(int fault, double *a) {
  if (fault == 1) {
#pragma acc kernels loop independent
    for (int i = 1; i < N; i++)
      a[i] = a[i - 1] + 2;
    // CHECK: faults.c:[[@LINE-3]]: error: ACCC_VERIFY: 'a[1]' is written at line [[@LINE-1]], and read at line [[@LINE-1]] in a later iteration; the loop at line [[@LINE-2]] is not independent
  }
  if (fault == 2) {
#pragma acc parallel loop
    for (int i = 0; i < N - 9; i++)
      a[i] = a[i + 9];
    // CHECK: faults.c:[[@LINE-3]]: error: {{.*}} 'a[9]' is read at line [[@LINE-1]], and written
  }
  if (fault == 3) {
#pragma acc parallel loop
    for (int row = 0; row < 10; row++)
#pragma acc loop
      for (int i = 0; i < 30; i++)
        a[row * 29 + i] = -row - 1;
    // CHECK: 'a[29]' is written {{.*}}, and written {{.*}} the loop at line [[@LINE-4]] is not
  }
}

static double no_reduction(int fault, double *a) {
  double sum = 0, largest = 0;
  if (fault == 4) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      sum = a[i];
    // CHECK: faults.c:[[@LINE-3]]: error: {{.*}} 'sum' gathers a result at line [[@LINE-1]], but a `reduction` clause is missing
    // COMPILE-DAG: faults.c:[[@LINE-2]]:{{.*}}warning: 'sum' is firstprivate, so its result is lost
  }
  if (fault == 5) {
#pragma acc serial loop
    for (int i = 0; i < N; i++)
      if (a[i] > largest)
        largest = a[i];
    // CHECK: error: {{.*}} 'largest' gathers a result at line [[@LINE-1]]
    // COMPILE-DAG: warning: 'largest' is firstprivate
  }
  if (fault == 6) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      bins[at[i] + 2]++;
    // CHECK: 'bins[2]' is updated at line [[@LINE-1]] by several iterations {{.*}}`reduction`
  }
  if (fault == 0) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      sum += a[i];
    // HARMLESS: warning: ACCC_VERIFY: 'sum' gathers a result at line [[@LINE-1]]
    // HARMLESS-NEXT: 45150
  }
  return sum + largest;
}

static void too_short(int fault, double *a) {
  if (fault == 7) {
#pragma acc data copy(a[0:N - 1])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] *= 2;
    // CHECK: faults.c:[[@LINE-3]]: error: {{.*}} touches 'a[299]' at line [[@LINE-1]], which is outside the range
  }
  if (fault == 8) {
#pragma acc kernels copyin(a[0:5])
    for (int i = 0; i < N; i++)
      bins[i] = a[at[i]];
    // CHECK: touches 'a[5]' at line [[@LINE-1]]
  }
  if (fault == 9) {
#pragma acc kernels copyin(a[1:N - 1])
    for (int i = 0; i < N; i++)
      if (at[i] == 0)
        bins[i] = a[i];
    // CHECK: touches 'a[0]' at line [[@LINE-1]]
  }
}

static void no_update_device(int fault, double *a) {
  double scale = 1;
#pragma acc data copyin(a[0:N], scale) create(bins)
  {
    if (fault == 10)
      a[4] = -1;
    if (fault == 11)
      scale = 2;
#pragma acc kernels
    for (int i = 0; i < N; i++)
      at[i] = a[4] * a[i] * scale + (fault == 12 ? bins[N - 1 - i] : 0);
    // CHECK: faults.c:[[@LINE-3]]: error: {{.*}} reads 'a[4]' at line [[@LINE-1]] {{.*}}`update device` is missing
    // CHECK: reads 'scale' on the device, {{.*}}`update device` is missing
    // CHECK: reads 'bins[299]' at line [[@LINE-3]] on the device, where it has no value yet
  }
}

static double no_update_host(int fault, double *a) {
  double sum = 0, seen = 0;
  float small[40];
#pragma acc enter data copyin(a[0:N])
#pragma acc data copy(sum) copyout(small)
  {
#pragma acc kernels
    for (int i = 0; i < N; i++) {
      a[i] += 1, sum += a[i];
      // COMPILE-DAG: warning: 'a' is written under 'copyin'
      if (i < 40)
        small[i] = i + 0.5f;
    }
    if (fault == 13)
      seen = a[0];
    // CHECK: faults.c:[[@LINE-9]]: error: {{.*}} wrote 'a[0]' on the device, but the host reads its own old copy at {{.*}}faults.c:[[@LINE-1]]; an `update host` is missing
    if (fault == 14 && sum > 1)
      seen = 1;
    // CHECK: wrote 'sum' {{.*}}faults.c:[[@LINE-2]]
    if (fault == 15) {
#pragma acc update host(small[0:39])
      for (int i = 0; i < 40; i++)
        seen += small[i];
      // CHECK: wrote 'small[39]' {{.*}}faults.c:[[@LINE-1]]
    }
  }
#pragma acc exit data delete(a[0:N])
  return fault == 16 ? a[N - 1] : seen;
  // CHECK: wrote 'a[299]' {{.*}}faults.c:[[@LINE-1]]
}

static void differs(int fault) {
  static struct { int n; int counts[9]; } tally;
  if (fault == 17) {
#pragma acc parallel num_gangs(4)
#pragma acc atomic
    bins[7]++;
    // CHECK: faults.c:[[@LINE-3]]: error: ACCC_VERIFY: 'bins[7]' is 4 on the device, but 1 on the host
  }
  if (fault == 18) {
#pragma acc parallel num_gangs(4)
#pragma acc atomic
    tally.counts[5]++;
    // CHECK: 'tally.counts[5]' is 4 on the device
  }
}

int main(int argc, char **argv) {
  int fault = atoi(argv[argc - 1]);
  double *a = malloc(N * sizeof *a);
  for (int i = 0; i < N; i++)
    a[i] = i + 1, at[i] = i % 7;
  not_independent(fault, a);
  printf("%g\n", no_reduction(fault, a));
  too_short(fault, a);
  if (fault >= 10 && fault <= 12)
    no_update_device(fault, a);
  if (fault >= 13 && fault <= 16)
    printf("%g\n", no_update_host(fault, a));
  differs(fault);
}
