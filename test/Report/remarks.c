// RUN: accc -fsyntax-only --acc-remarks -fdiagnostics-parseable-fixits %s 2>&1 \
// RUN:   | FileCheck %s --strict-whitespace --implicit-check-not=parallelizable \
// RUN:     --implicit-check-not=tag
// RUN: accc -fsyntax-only -Rpass=acc %s 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: not accc --acc-remarks=some 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: 'some' is no value for --acc-remarks
// ALL: remark: Loop is parallelizable [acc-parallelizable]

void near(float *x, int n) {
#pragma acc region
  for (int i = 37; i < n; i++)
    x[i] = x[i - 37] * x[i - 37];
}
// CHECK: In function 'near':
// CHECK: remarks.c:[[@LINE-4]]:3: remark: Loop carried dependence of 'x' prevents parallelization [acc-carried-dependence]
// CHECK: remarks.c:[[@LINE-4]]:5: note: 'x[i]' is written here
// CHECK-NEXT:{{^}}   12 |     x[i] = x[i - 37] * x[i - 37];
// CHECK-NEXT:{{^}}      |     ^~~~{{$}}
// CHECK-NEXT: remarks.c:12:12: note: 'x[i - 37]' is read here, 37 iterations later
// CHECK-NEXT:{{^}}   12 |     x[i] = x[i - 37] * x[i - 37];
// CHECK-NEXT:{{^}}      |            ^~~~~~~~~{{$}}

// Distances count iterations, whatever the step and the layout.
void backward(float *x, int n) {
#pragma acc region
  for (int i = n - 7; i >= 0; i -= 2)
    x[i] = x[i + 6] * x[i + 6];
}
// CHECK: 'x[i + 6]' is read here, 3 iterations later

void rows(float *a, int n, int m) {
#pragma acc region
  for (int i = 2; i < n; i++) {
    float h = 0;
    for (int j = 0; j < m; j++)
      a[i * m + j] = h = h * h + a[(i - 2) * m + j];
  }
}
// CHECK: 'a[(i - 2) * m + j]' is read here, 2 iterations later

void mirror(float *x, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    x[i] = x[i / 2] * 3;
}
// CHECK: 'x[i / 2]' is read here, in a later iteration

// The caret stands under its text after a tab and wide characters.
void scalar(float *x, int n) {
  float h = 0;
#pragma acc region
  for (int i = 0; i < n; i++) {
	/* µ水 */ h = h * h + x[i];
    x[i] = h;
  }
}
// CHECK: note: 'h' is read here, in a later iteration
// CHECK-NEXT:{{^}}   53 |         /* µ水 */ h = h * h + x[i];
// CHECK-NEXT:{{^}}      |                       ^{{$}}

void scatter(float *y, const int *at, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    y[at[i]] = y[at[i]] / 2 + i;
}
// CHECK: note: If no two iterations meet
// CHECK-NEXT:{{^}}  +++ | #pragma acc loop independent
// CHECK-NEXT:{{^}}   63 |   for (int i
// CHECK-NEXT: fix-it:"{{.*}}remarks.c":{63:1-63:1}:"#pragma acc loop independent\n"

// Swapped pointers keep their names, and the time loop needs no cure.
void swaps(float *u, float *w, int n, int steps) {
#pragma acc region
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      w[i] = u[i - 1] + u[i + 1];
    float *old = u;
    u = w, w = old;
  }
}
// CHECK-LABEL: In function 'swaps':
// CHECK-NOT: private
// CHECK: Loop carried dependence of 'u' prevents
// CHECK: note: No change is needed: the loop at line 75 runs in parallel

// A clause cannot free a loop that a true dependence holds too.
void held(float *y, float *x, const int *at, int n) {
#pragma acc region
  for (int i = 1; i < n; i++)
    x[i] = y[at[i]] = y[at[i]] * x[i - 1] * x[i - 1];
}
// CHECK-LABEL: In function 'held':
// CHECK-NOT: independent
// CHECK: Only another algorithm
// CHECK-NOT: independent
