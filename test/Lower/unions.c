// A union may hold a pointer or other data.
// RUN: %simulated %compare --all-regions %s
#include "Inputs/check.h"

union Cell {
  int *at;
  long number;
};
static union Cell cells[N], copies[N];

int main(void) {
  for (int i = 0; i < N; i++) cells[i].number = i + 5;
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
    out[i] = cells[i].number;
  }
  show("both");
  static int values[N];
  for (int i = 0; i < N; i++) {
    values[i] = i * i;
    if (i % 3) cells[i].at = values + i * 7 % N;
    else cells[i].number = i;
  }
#pragma acc region
  for (int i = 0; i < N; i++) {
    union Cell own = cells[i], pair[2] = {{values}, {values + i}};
    out[i] = (i % 3 ? *own.at : own.number) + pair[i % 2].number - (long)values;
  }
  show("tagged");
}
