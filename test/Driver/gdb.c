// A debugger sees the user's files, lines and variables, also inside a region
// that the host runs.
// RUN: accc -g %s -o %t
// RUN: env ACCC_OFFLOAD=never gdb -nx -batch -ex 'break gdb.c:15 if i == 3' -ex 'break gdb.c:16' \
// RUN:   -ex run -ex 'print a[2]' -ex backtrace -ex continue -ex 'print *a@4' %t | FileCheck %s
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 gdb -nx -batch -ex 'break gdb.c:16' -ex run \
// RUN:   -ex 'print a[99]' %t 2>&1 | FileCheck %s --check-prefix=DEVICE

// Keep the line numbers as they are.

static void square(int *a, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    // The breakpoints above name the next two lines.
    a[i] = i * i;
  a[0] = -1;
}

int main(void) {
  int a[100];
  square(a, 100);
}

// CHECK: Breakpoint 1{{.*}}, square (a={{.*}}, n=100) at {{.*}}test/Driver/gdb.c:15
// CHECK-NEXT: 15 a[i] = i * i;
// CHECK: $1 = 4
// CHECK: in main () at {{.*}}gdb.c:21
// CHECK: $2 = {0, 1, 4, 9}
// DEVICE: launch kernel
// DEVICE: $1 = 9801
