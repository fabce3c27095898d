#include <stdio.h>

int main(void) {
  static float a[500];
#pragma acc region
  for (int i = 0; i < 500; i++)
    a[i] = 2 * i;
  printf("%g\n", a[499]);
  return 0;
}
