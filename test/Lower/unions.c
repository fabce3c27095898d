// A union may hold a pointer, if a region uses it only as one or never as one.
// RUN: %simulated %compare %s | FileCheck %s
#include "Inputs/check.h"

union Cell {
  int *at;
  long number;
};
static union Cell cells[N], copies[N];

int main(void) {
  for (int i = 0; i < N; i++) cells[i].number = i + 5;
  // CHECK-NOT: Union of
  // CHECK: [[@LINE+2]], Loop is parallelizable
#pragma acc region
  for (int i = 0; i < N; i++) {
    union Cell own[3];
    for (int k = 0; k < 3; k++) own[k] = cells[(i + k) % N];
    copies[i] = own[i % 3];
    out[i] = copies[i].number;
  }
  show("numbers");
#pragma acc region
  for (int i = 0; i < N; i++) {
    cells[i].at = 0;
    // CHECK: [[@LINE+1]], Union of a pointer and other data prevents parallelization
    out[i] = cells[i].number;
  }
  show("both");
}
