// k-means. The sums of each cluster collide, and become atomic updates of
// copies that each work-group keeps.
#include <stdio.h>

enum { POINTS = 50000, CLUSTERS = 8, DIMS = 3 };
static int point[POINTS][DIMS], center[CLUSTERS][DIMS], owner[POINTS];

int main(void) {
  for (int i = 0; i < POINTS; i++)
    for (int d = 0; d < DIMS; d++)
      point[i][d] = (i % CLUSTERS >> d & 1) * 500 + i * (d + 3) % 211;
  for (int c = 0; c < CLUSTERS; c++)
    for (int d = 0; d < DIMS; d++)
      center[c][d] = point[c * 3][d];

  int sum[CLUSTERS][DIMS], count[CLUSTERS];
#pragma acc region
  for (int round = 0; round < 10; round++) {
    for (int c = 0; c < CLUSTERS; c++) {
      count[c] = 0;
      for (int d = 0; d < DIMS; d++)
        sum[c][d] = 0;
    }
    for (int i = 0; i < POINTS; i++) {
      int nearest = 0, least = 1 << 30;
      for (int c = 0; c < CLUSTERS; c++) {
        int distance = 0;
        for (int d = 0; d < DIMS; d++)
          distance += (point[i][d] - center[c][d]) * (point[i][d] - center[c][d]);
        if (distance < least)
          least = distance, nearest = c;
      }
      owner[i] = nearest;
      count[nearest]++;
      for (int d = 0; d < DIMS; d++)
        sum[nearest][d] += point[i][d];
    }
    for (int c = 0; c < CLUSTERS; c++)
      for (int d = 0; d < DIMS; d++)
        if (count[c] > 0)
          center[c][d] = sum[c][d] / count[c];
  }

  for (int c = 0; c < CLUSTERS; c++)
    printf("%d points around (%d, %d, %d)\n", count[c], center[c][0], center[c][1], center[c][2]);
}
