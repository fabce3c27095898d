// Branches that begin or end with a team's barrier keep their own.
// RUN: %compare --all-regions %s | FileCheck %s
#include <stdio.h>

enum { Rows = 20, Pitch = 70 };
unsigned cells[Rows * Pitch];

// CHECK-LABEL: endAlike:
// CHECK: #pragma acc for vector(
void endAlike(unsigned *a, int n, int m, int pitch) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    unsigned *row = a + i * pitch, held = i;
    if (row[0] % 2) {
      for (int j = 0; j < m; j++) row[j] += 3 * held + j;
      row[m + 1] += held + 1;
    } else {
      held += row[0]++;
      for (int j = 0; j < m; j++) row[j] += 3 * held + j;
      row[m + 1] += held + 1;
    }
  }
}

// CHECK-LABEL: beginAlike:
// CHECK: #pragma acc for vector(
void beginAlike(unsigned *a, int n, int m, int pitch, int k) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    unsigned *row = a + i * pitch, held = i;
    if (row[0] % 3 == 1) {
      if (held % 2) row[m + 1] += held + 1;
      continue;
    }
    for (int j = 0; j < m; j++) held ^= row[j]++;
    if ((i + k) % 2) {
      for (int j = 0; j < m; j++) held ^= row[j]++;
      for (int j = 0; j < m; j++) row[j] = 3 * row[j + 1] + 1;
    } else {
      if (held % 2) {
        row[0]++;
        continue;
      }
      for (int j = 0; j < m; j++) row[j] = 3 * row[j + 1] + 1;
    }
    for (int t = 0; t < k && held % 5 != 2; t++) held += row[0]++;
    for (int j = 0; j < m; j++) row[j] += 3 * held + j;
  }
}

void show(void) {
  unsigned hash = 0;
  for (int i = 0; i < Rows * Pitch; i++) hash = 31 * hash + cells[i];
  printf("%u\n", hash);
  for (int i = 0; i < Rows * Pitch; i++) cells[i] = i * 7919u % 251;
}

int main(void) {
  show();
  endAlike(cells, Rows, 63, Pitch);
  show();
  beginAlike(cells, Rows, 63, Pitch, 4);
  show();
}
