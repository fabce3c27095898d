// A block that crosses the region's edge keeps it on the host, as does an operator new of the program's own.
// RUN: %compare %s | FileCheck %s
// RUN: accc++ -O1 -DCOUNTER -c %s -o %t.o && accc++ -O1 %s %t.o -o %t
// RUN: env ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --check-prefix=REPLACED
#include "../Lower/Inputs/check.h"
#include <cstdint>
#include <cstdlib>
#include <vector>

#ifdef COUNTER
void *operator new(size_t bytes) { return malloc(bytes); }
#else
static int *kept[N];
static uintptr_t hidden[N];
static int freed;

struct Base {
  virtual ~Base() = default;
  virtual int of(int i) const { return i; }
};
struct Counted : Base {
  int of(int i) const override { return 2 * i; }
  static void operator delete(void *p) {
    freed++;
    ::operator delete(p);
  }
};

int main(int argc, char **) {
#pragma acc region
  for (int i = 0; i < N; i++)
    // CHECK: [[@LINE+1]], Stored address of allocated memory prevents
    kept[i] = new int(i);
#pragma acc region
  for (int i = 0; i < N; i++)
    // CHECK: [[@LINE+1]], Stored address of allocated memory prevents
    hidden[i] = reinterpret_cast<uintptr_t>(new int(2 * i));
#pragma acc region
  for (int i = 0; i < N; i++) {
    out[i] = *kept[i] + *reinterpret_cast<int *>(hidden[i]);
    // CHECK: 'delete' may free memory that the region did not allocate
    delete kept[i];
  }
  show("kept");

  // The last block is not freed, and the program reads it.
  int *last = nullptr;
#pragma acc region
  for (int i = 0; i < N; i++) {
    last = static_cast<int *>(malloc(sizeof(int)));
    out[i] = *last = i;
    if (i < N - argc)
      free(last);
  }
  printf("%d\n", *last);

  // It has room, but the elements past its end are none of the region's.
  std::vector<int> found(1);
  found.reserve(N + 1);
#pragma acc region
  for (int i = 0; i < N; i++)
    if (out[i] % 100 == found[0])
      // CHECK: [[@LINE+1]], {{.*}} is taken to be rare
      found.push_back(i);
  printf("%zu %d\n", found.size(), found.back());

#pragma acc region
  {
    // CHECK: 'std::vector' allocates outside all parallel loops
    std::vector<int> squares(N + argc);
    for (int i = 0; i < N; i++)
      squares[i] = i * i;
    for (int i = 0; i < N; i++)
      out[i] = squares[N - 1 - i];
  }
  show("outside");

#pragma acc region
  for (int i = 0; i < N; i++) {
    Base *p = new Counted;
    out[i] = p->of(i);
    delete p;
  }
  printf("%d\n", freed);
  show("own delete");

  // The host refuses this size, in its turn.
  for (int bad : {-1, 100}) {
    try {
      // REPLACED: host run {{.*}} line=[[@LINE+1]] {{.*}} does not replace 'operator new'
#pragma acc region
      for (int i = 0; i < N; i++) {
        std::vector<int> own(i == bad ? -1 : 1 + i % 3, i);
        out[i] = own.back() + own.size();
      }
    } catch (const std::exception &) {
      puts("too long");
    }
    show("thrown");
  }
}
#endif
