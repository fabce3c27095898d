// ACCC_VERIFY names each planted fault, and passes a right program.
// RUN: accc -O1 %s -o %t
// RUN: env ACCC_VERIFY=1 %t right 2>&1 | FileCheck %s --check-prefix=RIGHT
// RUN: env ACCC_VERIFY=1 not %t gangs 2>&1 | FileCheck %s --check-prefix=GANGS
// RUN: env ACCC_VERIFY=1 not %t short 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: env ACCC_VERIFY=1 not %t device 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: env ACCC_VERIFY=1 not %t host 2>&1 | FileCheck %s --check-prefix=HOST
#include <stdio.h>
#include <string.h>

enum { N = 20000 };
static int a[N], b[N];
static float x[N];

static void twice(int *to, const int *from, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    to[i] = 2 * from[i];
}
// DEVICE: verify.c:[[@LINE-4]]: error: ACCC_VERIFY: the region reads 'from[3]'{{.*}}update device
// HOST: verify.c:[[@LINE-5]]: error: ACCC_VERIFY: the region wrote 'to[10000]'{{.*}}update host

static void right(void) {
  float sum = 0;
#pragma acc data copyin(a) copyout(b)
  {
    twice(b, a, N);
    a[3] = 7;
#pragma acc update device(a[3:1])
    twice(b, a, N);
#pragma acc update host(b)
    printf("%d %d\n", b[3], b[N / 2]);
  }
#pragma acc region
  for (int i = 0; i < N; i++)
    sum += x[i];
  printf("%.0f\n", sum / 100);
}
// RIGHT-NOT: accc
// RIGHT: 14 20000
// RIGHT-NEXT: 20

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    a[i] = i, x[i] = 0.1f;
  if (!strcmp(argv[1], "right"))
    right();
  if (!strcmp(argv[1], "gangs")) {
    // GANGS: verify.c:[[@LINE+1]]: error: ACCC_VERIFY: 'a[0]' is 4 on the device, but 1 on the host
#pragma acc parallel num_gangs(4)
    {
#pragma acc atomic
      a[0]++;
    }
  }
  if (!strcmp(argv[1], "short")) {
    // SHORT: verify.c:[[@LINE+1]]: error: ACCC_VERIFY: the region touches 'a[50]'
#pragma acc kernels copyin(a[0:50])
    for (int i = 0; i < 100; i++)
      b[i] = a[i];
  }
  if (!strcmp(argv[1], "device")) {
#pragma acc data copyin(a)
    {
      a[3] = 7;
      twice(b, a, N);
    }
  }
  if (!strcmp(argv[1], "host")) {
#pragma acc data copy(b)
    {
      twice(b, a, N);
      printf("%d\n", b[N / 2]);
    }
  }
}
