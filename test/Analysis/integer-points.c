// Iterations meet only at whole numbers. The loops come in pairs: one just misses, and one meets.
// RUN: accc -fsyntax-only -Minfo=accel %s 2>&1 | FileCheck %s

void factors(float *a) {
  // 7 * 8 == 11 * 5 + 1, and no smaller pair does that.
#pragma acc region
  for (int i = 0; i < 8; i++) a[11 * i + 1] = a[7 * i];
  // CHECK: {{^ *}}[[@LINE-1]], Loop is parallelizable
#pragma acc region
  for (int i = 0; i < 9; i++) a[11 * i + 1] = a[7 * i];
  // CHECK: {{^ *}}[[@LINE-1]], Loop carried
}

void remainders(float *a, int n) {
#pragma acc region
  for (int i = -n; i < n; i++) if (i % 3 == -1 || i % 3 == 1) a[i] *= a[i - 1];
  // CHECK: {{^ *}}[[@LINE-1]], Loop is parallelizable
#pragma acc region
  for (int i = -n; i < n; i++) if (i % 3 == -1 || i % 3 == 1) a[i] *= a[i - 2];
  // CHECK: {{^ *}}[[@LINE-1]], Loop carried
}

void choices(float *a, int n, int up) {
#pragma acc region
  for (int i = 0; i < n; i++) a[up ? i : n - 1 - i] = i;
  // CHECK: {{^ *}}[[@LINE-1]], Loop is parallelizable
#pragma acc region
  for (int i = 0; i < n; i++) a[i < up ? i : n - 1 - i] += i * a[i < up ? i : n - 1 - i];
  // CHECK-NOT: {{^ *}}[[@LINE-1]], Loop is parallelizable{{$}}
}

// Factors this large leave no room to multiply them.
void wide(char *a, long n) {
  // CHECK-LABEL: wide:
#pragma acc region
  for (long i = 0; i < n && i < 1000; i++) a[100000000003 * i] = a[100000000019 * i + 7];
  // CHECK: {{^ *}}[[@LINE-1]], Loop is parallelizable
}
