// With the managed flag, a heap block bounds an array that nothing else does.
// RUN: %compare --all-regions %s -gpu=managed
#include <cstdio>
#include <cstdlib>

int main() {
  const int Count = 3000;
  int *Next = static_cast<int *>(std::malloc(sizeof(int)));
  Next = static_cast<int *>(std::realloc(Next, Count * sizeof(int)));
  int *Steps = new int[Count];
  for (int I = 0; I < Count; ++I)
    Next[I] = I / 2;
#pragma acc parallel loop present(Steps[0 : Count])
  for (int I = 0; I < Count; ++I) {
    int Taken = 0;
    for (int At = I; At != 0; At = Next[At])
      ++Taken;
    Steps[I] = Taken;
  }
  std::printf("%d %d\n", Steps[5], Steps[Count - 1]);
  std::free(Next);
  delete[] Steps;
}
