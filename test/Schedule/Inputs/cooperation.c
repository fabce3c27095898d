#include <stdio.h>

enum { N = 37, LONG = 2500 };
static int a[N * N], b[N * N], c[N * N], x[LONG], y[LONG];

static void tiles(int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static int sums(int n) {
  int sum = 1, most = -1, where = -1;
#pragma acc region
  for (int i = 0; i < n; i++) {
    sum += x[i];
    if (x[i] > most) most = x[i], where = i;
  }
  return sum + where;
}

static void teams(int rows, int n) {
#pragma acc region
  for (int i = 0; i < rows; i++) {
    int sum = a[i * n];
    for (int j = 0; j < n; j++) sum += a[i * n + j];
    y[i] = sum;
    for (int j = 0; j < n; j++) a[i * n + j] = a[i * n + j] * 100 / (sum + 1);
  }
}

static void columns(int n) {
#pragma acc region
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) y[j] += b[i * n + j];
}

static void chain(int steps, int n) {
#pragma acc region
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) y[i] = (x[i - 1] + x[i + 1]) % 101;
    x[0] = y[7];
    for (int i = 1; i < n - 1; i++) x[i] = y[i];
  }
}

static int scan(int n) {
  int count = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    if (x[i] % 3) y[count++] = i;
  return count;
}

static void bins(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) b[x[i] & 63]++;
}

int main(void) {
  for (int i = 0; i < N * N; i++) a[i] = i % 7, b[i] = i % 5;
  for (int i = 0; i < LONG; i++) x[i] = i * 13 % 97;
  tiles(N);
  long check = sums(600);
  teams(3, 300);
  columns(N);
  chain(3, 300);
  check += scan(LONG);
  bins(600);
  for (int i = 0; i < LONG; i++)
    check += (a[i % (N * N)] + 2L * b[i % (N * N)] + c[i % (N * N)] + x[i] + 3 * y[i]) * (i % 7 + 1);
  printf("%ld\n", check);
}
