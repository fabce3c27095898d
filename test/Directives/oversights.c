// Warnings of directives that miss their purpose, and the near misses.
// RUN: accc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
enum { N = 100 };
int x[N], y[N];
static int unread;

void stray(void) {
#pragma acc loop
  // CHECK: oversights.c:[[@LINE-1]]:{{.*}} warning: this 'loop' is outside any compute construct or routine
  for (int i = 0; i < N; i++)
    y[i] = 0;
}

#pragma acc routine vector
void in_routine(void) {
#pragma acc loop vector
  for (int i = 0; i < N; i++)
    y[i] = 1;
}

static void inlined(void) {
#pragma acc loop
  for (int i = 0; i < N; i++)
    y[i] = 2;
}
static void between(void) { inlined(); }
void caller(void) {
#pragma acc parallel
  between();
}

int only_copied_in(int *a, int *b, int *c, int *d) {
#pragma acc parallel loop copyin(a[0:N], b[0:N])
  for (int i = 0; i < N; i++)
    a[i] += b[i];
  // CHECK: oversights.c:[[@LINE-1]]:{{.*}} warning: 'a' is written under 'copyin', so line [[@LINE+11]] reads its old values
#pragma acc data copyin(c[0:N])
#pragma acc kernels present(c)
  for (int i = 0; i < N; i++)
    c[i] = i;
  // CHECK: oversights.c:[[@LINE-1]]:{{.*}} warning: 'c' is written under 'copyin'
#pragma acc enter data copyin(d[0:N])
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    d[i] = i;
  // CHECK: oversights.c:[[@LINE-1]]:{{.*}} warning: 'd' is written under 'copyin'
  return a[1] + b[1] + c[1] + d[1];
}

int brought_back(int *a, int *b, int *c, int *scratch, int *again) {
#pragma acc enter data copyin(c[0:N])
#pragma acc data copy(a[0:N]) copyin(b[0:N], scratch[0:N], again[0:N])
  {
#pragma acc parallel loop copyin(a[0:N])
    for (int i = 0; i < N; i++)
      a[i] = b[i] = c[i] = scratch[i] = again[i] = i;
#pragma acc update host(b[0:N])
  }
#pragma acc exit data copyout(c[0:N])
  again[1] = 0;
  return a[1] + b[1] + c[1] + again[1];
}

int lost(void) {
  int last = 0, reset = 0, dead = 0, temporary = 0, sum = 0;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    last = x[i];
    // CHECK: oversights.c:[[@LINE-1]]:{{.*}} warning: 'last' is firstprivate, so its result is lost
    reset = unread = x[i];
    temporary = x[i], y[i] = temporary;
  }
  reset = 1;
#pragma acc serial loop
  for (int i = 0; i < N; i++) {
    dead += x[i];
    sum += x[i];
    // CHECK: oversights.c:[[@LINE-1]]:{{.*}} warning: 'sum' is firstprivate
  }
  return last + reset + temporary + sum;
}
