// Directives that move data, seen through a device with its own memory.
// RUN: accc %s -o %t && env ACCC_MEMORY=separate ACCC_OFFLOAD=always %t | FileCheck %s
#include <openacc.h>
#include <stdio.h>

struct Field {
  int n, *value;
};
int table[100];
#pragma acc declare create(table)

static int calls(void) {
  static int count[1];
#pragma acc declare copyin(count)
#pragma acc serial present(count)
  count[0]++;
  count[0] = 0;
  int seen;
#pragma acc serial present(count) copyout(seen)
  seen = count[0];
  return seen;
}

static void scoped(int *a) {
#pragma acc declare copyin(a[0 : 100])
  printf("declared %d %d\n", acc_is_present(table, sizeof table), acc_is_present(a, 400));
}

static void shaped(int n, int fixed[100], int rows[n][10]) {
#pragma acc data copyin(fixed, rows[1 : ][ : ])
  printf("shaped %d %d %d\n", acc_is_present(fixed, 400), acc_is_present(rows, 4),
         acc_is_present(rows[1], 80));
}

int main(void) {
  int a[100] = {0};
  struct Field field = {100, a}, *none = 0;
  // CHECK: declared 1 1
  scoped(a);
  // CHECK-NEXT: shaped 1 0 1
  int rows[3][10] = {0};
  shaped(3, a, rows);
  // CHECK-NEXT: static 2
  calls();
  printf("static %d\n", calls());

  // CHECK-NEXT: disabled 0
#pragma acc enter data copyin(none->value[0 : none->n]) if (none)
#pragma acc data copy(a) if (none)
  printf("disabled %d\n", acc_is_present(a, sizeof a));

#pragma acc data copy(a)
  {
    int *device = acc_deviceptr(a);
    // CHECK-NEXT: addresses 1 1
#pragma acc host_data use_device(a, field.value)
    printf("addresses %d %d\n", a == device, field.value == device);
    // CHECK-NEXT: restored 1
    printf("restored %d\n", field.value == a);

    a[0] = 5;
#pragma acc region updatein(a[0 : 0]) updateout(a[1 : 1])
    for (int i = 1; i < 100; i++)
      a[i] = a[0] + i;
    // CHECK-NEXT: updates 6 0
    printf("updates %d %d\n", a[1], a[2]);
  }
}
