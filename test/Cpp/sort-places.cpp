// A sort of plain numbers is one statement. The host runs it as a radix sort,
// and inside a kernel it becomes merge loops.
// RUN: %compare --acc-verify-each %s -w | FileCheck %s --implicit-check-not=warning
// RUN: accc++ -fsyntax-only --acc-dump=normalize %s | FileCheck %s --check-prefix=IR
// RUN: accc++ -O1 %s -o %t
// RUN: %simulated env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACCC_VERIFY=1 %t 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=VERIFY --allow-empty
// VERIFY-NOT: error
#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <functional>

constexpr int Rows = 300, Length = 9, All = Rows * Length;
static int a[All], b[All], out[Rows];

static void fill() {
  for (unsigned i = 0; i < All; ++i)
    a[i] = int(i * 2654435761u) >> 20, b[i] = int(i * 40503u % 1001);
}

static void show(const char *name) {
  unsigned hash = 0;
  for (int i = 0; i < All; ++i)
    hash = (hash * 31 + a[i]) * 31 + b[i] + out[i % Rows];
  std::printf("%s %x\n", name, hash);
  fill();
}

// IR-LABEL: region in eachRow
// IR: for r
// IR-NEXT: sort p{{.*}} < i64(m) descending
// CHECK-LABEL: eachRow
// CHECK: [[@LINE+3]], Loop is parallelizable
void eachRow(int *p, int rows, int m) {
#pragma acc region
  for (int r = 0; r < rows; ++r)
    std::sort(p + r * m, p + r * m + m, std::greater<>());
}

// CHECK-LABEL: shortRows
// CHECK: [[@LINE+3]], #pragma acc for parallel
void shortRows(int *p, int rows) {
#pragma acc region
  for (int r = 0; r < rows; ++r)
    std::sort(p + r * Length, p + (r + 1) * Length);
}

// CHECK-LABEL: medians
// CHECK-NOT: Radix
// CHECK: [[@LINE+4]], #pragma acc for parallel
// CHECK-NOT: Radix
void medians(int rows) {
#pragma acc region
  for (int r = 0; r < rows; ++r) {
    int own[Length];
    for (int k = 0; k < Length; ++k)
      own[k] = a[r * Length + k];
    std::sort(own, own + Length);
    out[r] = own[Length / 2];
  }
}

// The last iteration leaves its sorted keys in b.
// CHECK-LABEL: sharedWindow
// CHECK: [[@LINE+3]], #pragma acc for parallel
void sharedWindow(int rows) {
#pragma acc region
  for (int r = 0; r < rows; ++r) {
    for (int k = 0; k < Length; ++k)
      b[k] = a[r * Length + k];
    std::sort(b, b + Length);
    out[r] = b[Length / 2];
  }
}

// Neighbouring windows overlap, so they are sorted in order.
// CHECK-LABEL: sliding
// CHECK: dependence of 'a'
void sliding() {
#pragma acc region
  for (int r = 0; r < 5; ++r)
    std::sort(a + r * 100, a + r * 100 + 101, std::greater<>());
}

// CHECK-LABEL: steps
// CHECK: Radix sort generated
void steps(int *from, int *to, int n) {
#pragma acc region
  for (int t = 0; t < 3; ++t) {
    for (int i = 0; i < n; ++i)
      to[i] = from[i] * 7 % 1009;
    std::sort(to, to + n);
    std::swap(from, to);
  }
}

// The start is read before the sort changes it.
// CHECK-LABEL: startInKeys
void startInKeys() {
#pragma acc region
  {
    for (int i = 0; i < All; ++i)
      b[i] = (b[i] + 5) % 50;
    int *first = b + b[30] % 7;
    std::sort(first, first + 2000, std::greater<>());
  }
}

// The start is data, which an inspector finds.
// CHECK-LABEL: startsInData
void startsInData(int *p, const int *starts, int count) {
#pragma acc region
  for (int r = 0; r < count; ++r)
    std::sort(p + starts[r], p + starts[r] + 500);
}

// CHECK-LABEL: rowsOfTable
void rowsOfTable(int **table, int rows, int m) {
#pragma acc region
  for (int r = 0; r < rows; ++r)
    std::sort(table[r], table[r] + m);
}

// CHECK-LABEL: serially
// CHECK-NOT: Radix
void serially(int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; ++i)
    a[i] ^= 5;
#pragma acc serial
  std::sort(a, a + n);
}

// CHECK-LABEL: ragged
// CHECK: Size of 'sorted range'
void ragged(int rows) {
#pragma acc region
  for (int r = 0; r < rows; ++r)
    std::sort(a + r * Length, a + r * Length + r % Length);
}

// Comparing a NaN raises a flag, as a radix sort would not.
// CHECK-LABEL: watched
// CHECK: Accelerator region ignored
bool watched(float *keys, int n) {
  std::feclearexcept(FE_INVALID);
#pragma acc region
  std::sort(keys, keys + n);
  return std::fetestexcept(FE_INVALID);
}

int main() {
  int starts[] = {700, 3, 1000}, *table[] = {a + 1000, a, b + 5};
  fill();
  shortRows(a, Rows), show("short rows");
  eachRow(a, 7, Length), show("each row");
  eachRow(a, 2, All / 2), show("long rows");
  eachRow(a, 7, 1), eachRow(a, 7, 0), show("rows of no length");
  medians(Rows), show("medians");
  sharedWindow(Rows), show("shared window");
  sliding(), show("sliding");
  steps(a, b, All), show("steps");
  startInKeys(), show("start in keys");
  startsInData(a, starts, 3), show("starts in data");
  rowsOfTable(table, 3, 900), show("rows of a table");
  serially(200), show("serially");
  ragged(Rows), show("ragged");
}
