// A team shares nested loops as one.
// RUN: accc -O1 -w --acc-dump=outline -I%S/Inputs %s -o %t 2>&1 | FileCheck %s
// RUN: gcc -w -I%S/Inputs %s -o %t.plain && %t.plain > %t.expected
// DEFINE: %{gpu} = ACCC_OFFLOAD=always ACCC_SCHEDULE=gpu ACCC_MEMORY=separate ACC_NOTIFY=1
// RUN: rm -f %t.err; for ways in stages,groups whole,team,warps whole,warp,teams stages,points; do \
// RUN:   %simulated %{gpu} ACCC_WAYS=$ways %t 2>> %t.err | diff - %t.expected || exit 1; done
// RUN: FileCheck %s --check-prefix=RAN --implicit-check-not='host run' < %t.err
// RUN: env ACCC_OFFLOAD=always ACC_DEVICE_TYPE=multicore %t | diff - %t.expected
#include "data.h"

// CHECK-LABEL: outline in normalize
// CHECK: parallel c in
// CHECK-NEXT: team p
// CHECK-NEXT: team i
// CHECK-NEXT: reduction +:sum
// CHECK-NEXT: team p.2
// CHECK-NEXT: team i.2
// RAN-DAG: function=normalize {{.*}} way=stages
// RAN-DAG: function=normalize {{.*}} way=team
static void normalize(int images, int channels, int n) {
  NUMBERS(float, a, images * channels * n)
  NUMBERS(float, out, images * channels * n)
  REGION for (int c = 0; c < channels; c++) {
    float sum = 0;
    for (int p = 0; p < images; p++)
      for (int i = 0; i < n; i++)
        sum += a[(p * channels + c) * n + i];
    for (int p = 0; p < images; p++)
      for (int i = 0; i < n; i++)
        out[(p * channels + c) * n + i] += a[(p * channels + c) * n + i] - sum;
  }
  PRINT(out, images * channels * n);
}

// The first of equal extremes wins, over three levels of two widths.
// CHECK-LABEL: outline in peak
// CHECK: team z
// CHECK-NEXT: team y
// CHECK-NEXT: team x
// RAN-DAG: function=peak {{.*}} way=groups
// RAN-DAG: function=peak {{.*}} way=warps
// RAN-DAG: function=peak {{.*}} way=teams
// RAN-DAG: function=peak {{.*}} way=points
static void peak(int boxes, int high, long wide) {
  NUMBERS(int, a, boxes * 3 * high * wide)
  NUMBERS(int, bias, high)
  NUMBERS(int, found, boxes)
  REGION for (int b = 0; b < boxes; b++) {
    int most = -1000, at = -1;
    for (int z = 0; z < 3; z++)
      for (int y = 1; y < high; y++) {
        int offset = bias[y];
        for (long x = -2; x < wide - 2 - b; x++) {
          int value = a[((b * 3 + z) * high + y) * wide + x] + offset;
          if (value > most)
            most = value, at = (z * high + y) * wide + x;
        }
      }
    found[b] = at;
  }
  PRINT(found, boxes);
}

// CHECK-LABEL: outline in largestSum
// CHECK: reduction max:most
// CHECK-NEXT: team p
// CHECK-NEXT: team i
// RAN-DAG: function=largestSum {{.*}} way=stages
static void largestSum(int images, int channels, int n) {
  NUMBERS(int, a, images * channels * n)
  int most = -1 << 30;
  REGION for (int c = 0; c < channels; c++) {
    int sum = c;
    for (int p = 0; p < images; p++)
      for (int i = 0; i < n; i++)
        sum += a[(p * channels + c) * n + i] * (i % 3 + p);
    most = sum > most ? sum : most;
  }
  printf("%d\n", most);
}

// These inner loops keep their order, or their own bounds.
// CHECK-LABEL: outline in nearMisses
// CHECK-NOT: team {{[ijk]}}
static void nearMisses(int count, int m, int n) {
  NUMBERS(int, a, count * m * n)
  NUMBERS(int, b, count * m * n)
  NUMBERS(int, sums, count)
  REGION for (int c = 0; c < count; c++) {
    int sum = 0;
    for (int p = 0; p < m; p++) {
      int running = 0;
      for (int i = 0; i < n; i++)
        running = running / 2 + a[(c * m + p) * n + i], sum += running;
    }
    for (int p = 0; p < m; p++)
      for (int j = 1; j < n; j++)
        b[(c * m + p) * n + j] = b[(c * m + p) * n + j - 1] / 2 + sum;
    for (int p = 0; p < m; p++)
      for (int k = p; k < n; k++)
        sum += b[(c * m + p) * n + k] & 7;
    sums[c] = sum;
  }
  PRINT(sums, count);
}

int main(void) {
  normalize(5, 3, 67);
  normalize(41, 2, 7);
  normalize(0, 2, 7);
  normalize(37 * SCALE, 2, 911);
  peak(7, 9, 5);
  peak(2, 4, 301 * SCALE);
  peak(3, 1, 5);
  largestSum(6 * SCALE, 3, 53 * SCALE);
  nearMisses(3, 20, 21);
}
