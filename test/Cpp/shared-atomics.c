// Two processes count in shared memory, where a kernel's sum would lose the other's updates.
// RUN: accc -O1 %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
// CHECK: host run {{.*}} no other thread or process could use its atomics
// CHECK: counted 100000
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  atomic_long *count = mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t child = fork();
#pragma acc region
  for (int i = 0; i < 100000; i++)
    if (i * 7 % 10 < 5)
      atomic_fetch_add(count, 1);
  if (!child)
    _exit(0);
  wait(NULL);
  printf("counted %ld\n", (long)*count);
}
