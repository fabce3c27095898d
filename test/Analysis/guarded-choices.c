// However a subscript is chosen, its guard bounds it. That needs no pass over the subscripts, and
// the choice is computed once.
// RUN: %simulated %compare --all-regions --all-on-threads %s | FileCheck %s \
// RUN:   --implicit-check-not='its limit' --implicit-check-not='Loop carried'
// RUN: rm -rf %t && accc -fsyntax-only --acc-emit=%t %s
// RUN: not grep accc_share_pass %t/guarded-choices.accc.h
// RUN: FileCheck %s --check-prefix=KERNEL < %t/guarded-choices.accc_plan_1.cpu.cl
// KERNEL: int choice = (way & 4) != 0 ?
// KERNEL-NOT: way & 4
#include <stdio.h>
#include <stdlib.h>

static void diagonal(int nx, int ny, int nz, int nd, int way, int front, int *cells, int *side) {
#pragma acc region
  for (int y = 0; y < ny; y++)
    // CHECK: [[@LINE-1]], Loop is parallelizable
    for (int x = 0; x < nx; x++) {
      int before = (way & 1 ? nx - 1 - x : x) + (way & 2 ? ny - 1 - y : y);
      int z = way & 4 ? nz - 1 - (front - before) : front - before;
      if (z < 0 || z >= nz) continue;
      for (int d = 0; d < nd; d++) {
        int at = d + nd * (x + nx * (y + ny * z));
        side[d + nd * (x + nx * z)] += cells[at];
        cells[at] = (3 * side[d + nd * (x + nx * z)] + way) % 1001;
      }
    }
}

int main(void) {
  enum { X = 5, Y = 4, Z = 3, D = 6 };
  int *cells = malloc(sizeof(int[Z][Y][X][D])), *side = calloc(1, sizeof(int[Z][X][D]));
  for (int i = 0; i < X * Y * Z * D; i++) cells[i] = i;
  for (int way = 0; way < 8; way++)
    for (int front = -1; front < X + Y + Z; front++) diagonal(X, Y, Z, D, way, front, cells, side);
  for (int i = 0; i < X * Y * Z * D; i++) printf("%d %d\n", cells[i], side[i % (X * Z * D)]);
}
