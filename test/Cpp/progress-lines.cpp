// Lines that tell a parallel loop's count are printed after its kernels, and come out the same.
// RUN: %compare %s | FileCheck %s
#include "../Lower/Inputs/check.h"
#include <iomanip>
#include <iostream>
#include <vector>

// CHECK-LABEL: percent:
static void percent(int rows, int samples) {
#pragma acc region
  // CHECK: [[@LINE+1]], Loop is parallelizable
  for (int y = 0; y < rows; y++) {
    // CHECK: progress lines are printed when its kernels have finished
    fprintf(stdout, "\r(%d spp) %5.2f%%", samples * 4, 100. * y / (rows - 1));
    unsigned seed = y;
    if (y == 7)
      continue;
    for (int x = 0; x < samples; x++)
      out[y] += (seed = seed * 69069 + 1) >> 28;
  }
  show("percent");
}

struct Camera {
  std::vector<int> rows = std::vector<int>(N, 3);
  int every = 50, last = 0;

  // CHECK-LABEL: Camera::render:
  // CHECK: progress lines are printed
  void render() {
#pragma acc region
    for (int j = rows.size() - 1; j >= 0; --j) {
      std::cout << std::setw(4) << j << ' ' << std::flush;
      out[j] = rows[j] * j;
      if (j % every == 0) {
        std::cout << "of " << rows.size() << std::endl;
      }
    }
    show("render");
  }

  // Each of these would print something else afterwards.
  // CHECK-LABEL: Camera::nearMisses:
  // CHECK-NOT: progress lines are printed
  void nearMisses() {
#pragma acc region
    for (int j = 0; j < N; j++) {
      out[j] = last = j;
      printf("%d ", last);
    }
#pragma acc region
    for (int j = 0; j < N; j++) {
      out[j] += j;
      printf("%lld ", out[0]);
    }
#pragma acc region
    for (int j = 0; j < N; j++) {
      if (rows[j] > j)
        continue;
      out[j] += j;
      printf("%d ", j);
    }
#pragma acc region
    for (int j = 0; j < N; j++) {
      printf("%d ", j);
      out[j++] += 2;
    }
#pragma acc region
    for (int j = 0; j < 4; j++) {
      const int width = 3;
      out[j] += width;
      printf("%d ", (j + 1) * width);
    }
#pragma acc region
    for (int j = 0; j < 4; j++) {
      enum { every = 1000 };
      out[j] += every;
      printf("%d ", j * every);
    }
    // A time loop's line is wanted in its turn.
#pragma acc region
    for (int step = 0; step < 3; step++) {
      printf("step %d\n", step);
      for (int j = 0; j < N; j++)
        out[j] = out[j] * 3 % 101;
    }
    show("near misses");
  }
};

int main(int argc, char **) {
  percent(N + 1 - argc, 8 + argc);
  Camera().render();
  Camera().nearMisses();
}
