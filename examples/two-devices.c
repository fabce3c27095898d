// Each device takes a share of one array, and all work at once.
// With PoCL: ACC_DEVICE_TYPE=cpu POCL_DEVICES="pthread pthread" ./two-devices
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int n = 1 << 20;
  long *x = malloc(n * sizeof *x), sum = 0;
  acc_device_t type = acc_get_device_type();
  int devices = acc_get_num_devices(type);

  for (int d = 0; d < devices; d++) {
    int from = (long)n * d / devices, to = (long)n * (d + 1) / devices;
    acc_set_device_num(d, type);
#pragma acc parallel loop copyout(x[from:to - from]) async
    for (int i = from; i < to; i++)
      x[i] = (long)i * i % 1009;
  }
  for (int d = 0; d < devices; d++) {
    acc_set_device_num(d, type);
#pragma acc wait
  }

  for (int i = 0; i < n; i++)
    sum += x[i];
  printf("sum %ld on %d devices\n", sum, devices);
  free(x);
}
