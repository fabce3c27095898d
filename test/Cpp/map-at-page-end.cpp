// The value at a map's end() would lie past the map, where nothing need be.
// RUN: %compare --all-regions --all-on-threads %s | FileCheck %s
// CHECK: Loop is parallelizable
#include <cstdio>
#include <map>
#include <new>
#include <sys/mman.h>
#include <unistd.h>

using Map = std::map<long, long>;
static long out[300];

int main() {
  long page = sysconf(_SC_PAGESIZE);
  auto *pages = (char *)mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  Map &squares = *new (pages + page - sizeof(Map)) Map;
  for (int k = 0; k < 20; k++)
    squares[k * 3] = k * k;
#pragma acc region
  for (int i = 0; i < 300; i++) {
    auto found = squares.find(i);
    out[i] = found == squares.end() ? 0 : found->second;
  }
  long total = 0;
  for (long each : out)
    total += each;
  std::printf("%ld\n", total);
}
