// Data stays across shared libraries, streams, OpenMP and containers by value.
// RUN: accc++ -O1 -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: accc++ -O1 -fopenmp %s %t.so -o %t
// RUN: %resident ACC_NOTIFY=3 %t %t.data 2> %t.log | FileCheck %s
// RUN: not grep 'residency off' %t.log
// RUN: %moved < %t.log | FileCheck %s --check-prefix MOVED
// CHECK: 1 1 1
// The results come back twice, and the file's values go in.
// MOVED: moved {{[34][0-9][0-9][0-9]}} KiB
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <vector>

using Values = std::vector<int>;
Values plus(const Values &in, int step);

#ifdef LIBRARY
Values plus(const Values &in, int step) {
  Values out(in.size());
#pragma acc region
  for (size_t i = 0; i < in.size(); i++)
    out[i] = in[i] + step;
  return out;
}
#else
int main(int, char **argv) {
  const int n = 1 << 18;
  Values values(n);
#pragma acc region
  for (int i = 0; i < n; i++)
    values[i] = i;
  for (int round = 0; round < 10; round++)
    values = plus(values, 1);
  std::ofstream(argv[1]).write((const char *)values.data(), n * sizeof(int));
  std::ifstream(argv[1]).read((char *)values.data(), n * sizeof(int));
  for (int round = 0; round < 10; round++)
    values = std::async(std::launch::async, plus, std::cref(values), 1).get();
  int right = 0;
#pragma omp parallel for reduction(+ : right) num_threads(4)
  for (int i = 0; i < n; i++)
    right += values[i] == i + 20;
  std::cout << (right == n) << ' ' << (std::filesystem::file_size(argv[1]) == n * sizeof(int)) << ' '
            << std::filesystem::remove(argv[1]) << std::endl;
}
#endif
