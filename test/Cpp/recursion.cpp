// Recursive functions run on a stack in the kernel.
// RUN: %compare --all-regions --all-on-threads %s -I%S/../Lower/Inputs --acc-verify-each | FileCheck %s
#include "check.h"
#include <vector>

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static bool isOdd(unsigned n);
static bool isEven(unsigned n) { return n == 0 || isOdd(n - 1); }
static bool isOdd(unsigned n) { return n != 0 && isEven(n - 1); }

static long gcd(long a, long b) { return b == 0 ? a : gcd(b, a % b); }

// Calls in a loop, with a local array and a counter that outlast them.
static int queens(int size, int row, const int *above) {
  if (row == size)
    return 1;
  int placed[8], count = 0;
  for (int r = 0; r < row; r++)
    placed[r] = above[r];
  for (int column = 0; column < size; column++) {
    bool free = true;
    for (int r = 0; r < row; r++)
      if (placed[r] == column || placed[r] - column == row - r || column - placed[r] == row - r)
        free = false;
    if (!free)
      continue;
    placed[row] = column;
    count += queens(size, row + 1, placed);
    if (count > 3)
      break;
  }
  return count;
}

struct Pair {
  int low, high;
  Pair operator+(const Pair &other) const { return {low + other.low, high ^ other.high}; }
  Pair fold(int depth) const {
    if (depth == 0)
      return *this;
    Pair sum = Pair{high, low + depth}.fold(depth - 1);
    return sum + *this + Pair{low * 3, sum.low}.fold(depth / 2);
  }
};

// Each frame points to its caller's.
struct Chain { int value; const Chain *up; };
static int climb(const Chain *up, int depth) {
  Chain here = {depth * (up ? up->value % 7 + 1 : 3), up};
  if (depth > 0)
    return climb(&here, depth - 1);
  int sum = 0;
  for (const Chain *at = &here; at; at = at->up)
    sum = sum * 3 % 1009 + at->value;
  return sum;
}

// No tail call: the number is read before the callee writes it.
static void addUp(int n, int *into) {
  if (n == 0) {
    *into += 1;
    return;
  }
  int own = n;
  addUp(n - 1, &own);
  *into = own;
}

struct Tally {
  int *count;
  ~Tally() { ++*count; }
};
static int unwind(int n, int *count) {
  Tally tally = {count};
  return n ? unwind(n - 1, count) + *count : 0;
}

// One recursion within another.
static long nested(int n) { return n ? nested(n - 1) * 2 + fibonacci(n) + gcd(n, 6) : 0; }

static long deep(int n) { return n ? deep(n - 1) % 1013 + n : 0; }

static int visits;
static void visit(int n) {
  visits += n;
  if (n > 1) {
    visit(n / 2);
    visit(n / 3);
  }
}

static void mergeSort(int *keys, int *spare, int count) {
  if (count < 2)
    return;
  int half = count / 2, left = 0, right = half;
  mergeSort(keys, spare, half);
  mergeSort(keys + half, spare + half, count - half);
  for (int k = 0; k < count; k++)
    spare[k] = right == count || (left < half && keys[left] < keys[right]) ? keys[left++] : keys[right++];
  for (int k = 0; k < count; k++)
    keys[k] = spare[k];
}

int main() {
  // CHECK: If an iteration's stack or heap is full, the region runs again
  // CHECK: It stands for the calls of 'fibonacci', which is recursive
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = fibonacci(i % 12) * 2 + isEven(i);
  show("direct and mutual");

  // CHECK: [[@LINE+3]], Generating copyout(out
  // CHECK-NOT: stack or heap
  // CHECK: Accelerator kernel generated
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = gcd(i * 7919L, 360360);
  show("tail calls");

#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = queens(i % 6 + 1, 0, nullptr) + 8 * Pair{i, 5}.fold(i % 5).high;
  show("arrays and objects");

#pragma acc region
  for (int i = 0; i < N; i++) {
    int sum = 0, count = 0;
    addUp(i % 4, &sum);
    out[i] = climb(nullptr, i % 9) + sum + unwind(i % 6, &count);
  }
  show("addresses of frames");

#pragma acc region
  for (int i = 0; i < N; i++) {
    auto power = [i](auto &self, int n) -> long { return n ? i * self(self, n - 1) % 1009 : 1; };
    out[i] = nested(i % 7) + power(power, i % 11);
  }
  show("nested, and a lambda");

  // The first stack is too small, and what the first run wrote is undone.
  for (int i = 0; i < N; i++)
    out[i] = i;
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] += deep(i == 200 ? 700 : i % 10);
  show("deep");

#pragma acc region
  for (int i = 0; i < N; i++)
    visit(i % 20);
  printf("%d\n", visits);

#pragma acc region
  for (int i = 0; i < N; i++) {
    int keys[11], spare[11];
    for (int k = 0; k < 11; k++)
      keys[k] = (i + 3) * (k + 5) * k % 31;
    mergeSort(keys, spare, 11);
    out[i] = keys[2] * 100 + keys[9];
  }
  show("sorted");
}
