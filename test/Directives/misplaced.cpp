// RUN: not accc++ -ferror-limit=0 -fsyntax-only %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:

// clang-format off
int statements(float *a, int n, float x) {
// CHECK: [[#@LINE+1]]:1: error: 'parallel loop' must be followed by a 'for' loop
#pragma acc parallel loop
  while (n) n--;
// CHECK: [[#@LINE+1]]:1: error: 'kernels' must be followed by a statement, not a declaration
#pragma acc kernels
  int k = 0;
// CHECK: [[#@LINE+1]]:27: error: 'collapse' needs 2 nested loops, but there are only 1
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++) a[i] = 0;
// CHECK: [[#@LINE+1]]:27: error: 'collapse' needs a positive constant
#pragma acc parallel loop collapse(n)
  for (int i = 0; i < n; i++) a[i] = 0;
// CHECK: [[#@LINE+1]]:1: error: 'atomic' must be followed by an expression statement
#pragma acc atomic
  if (n) n++;
  if (n)
// CHECK: [[#@LINE+1]]:1: error: 'update' cannot be the whole body of a statement
#pragma acc update self(n)
  return 0;
}

int jumps(float *a, int n) {
// CHECK: [[#@LINE+1]]:14: error: cannot jump into 'data'
  if (n > 9) goto inside;
#pragma acc data
  {
  inside:;
  }
  for (;;) {
#pragma acc parallel
    {
// CHECK: [[#@LINE+1]]:19: error: cannot jump out of 'parallel'
      if (n == 1) goto out;
// CHECK: [[#@LINE+1]]:19: error: cannot jump out of 'parallel'
      if (n == 2) return 1;
// CHECK: [[#@LINE+1]]:19: error: cannot jump out of 'parallel'
      if (n == 3) break;
      for (int i = 0; i < n; i++)
        if ([&] { return a[i] > 0; }()) break;
    }
  }
out:
  return 0;
}

void nesting(float *a, int n) {
#pragma acc parallel loop vector
  for (int i = 0; i < n; i++) {
// CHECK: [[#@LINE+1]]:18: error: a 'gang' loop cannot stand inside a 'vector' loop
#pragma acc loop gang
    for (int j = 0; j < n; j++) a[j] = 0;
// CHECK: [[#@LINE+1]]:1: error: 'kernels loop' cannot stand inside 'parallel loop'; did you mean 'loop'?
#pragma acc kernels loop
    for (int j = 0; j < n; j++) a[j] = 0;
// CHECK: [[#@LINE+1]]:1: error: 'update' cannot stand inside 'parallel loop'
#pragma acc update self(n)
  }
}

void operands(float *a, int n, float x) {
// CHECK: [[#@LINE+1]]:35: error: 'x' is not an integer
#pragma acc enter data copyin(a[0:x])
// CHECK: [[#@LINE+1]]:31: error: 'n + 1' is not a variable
#pragma acc enter data copyin(n + 1)
// CHECK: [[#@LINE+1]]:31: error: 'n[0:2]' has a range on what is neither an array nor a pointer
#pragma acc enter data copyin(n[0:2])
// CHECK: [[#@LINE+1]]:31: error: 'a[2:]' needs a length
#pragma acc enter data copyin(a[2:])
// CHECK: [[#@LINE+1]]:31: error: 'attach' needs a pointer, and 'n' is not one
#pragma acc enter data attach(n)
}

// An error in a template comes once, from the instantiations that have it.
template <class T> void sized(float *a, T n) {
// CHECK: [[#@LINE+1]]:35: error: 'n' is not an integer
#pragma acc enter data copyin(a[0:n])
}
void use(float *a) { sized(a, 1), sized(a, 1.0), sized(a, 1.0f); }

int global;
// CHECK: [[#@LINE+1]]:21: error: 'copy' is allowed on 'declare' only inside a function
#pragma acc declare copy(global)

// CHECK: [[#@LINE+1]]:1: error: there is no function named 'missing'
#pragma acc routine(missing) seq
// CHECK: [[#@LINE+1]]:1: error: 'routine' must name a function or be followed by one
#pragma acc routine seq
int variable;
// CHECK: [[#@LINE+1]]:25: error: this file declares no function 'use' with the parameters of 'bound'
#pragma acc routine seq bind(use)
void bound(int);
