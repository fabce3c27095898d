// A malformed directive is a located error, with exit 1 and no output file.
// RUN: rm -f %t.o; accc -ferror-limit=0 -c %s -o %t.o 2> %t.err; test $? = 1
// RUN: test ! -e %t.o
// RUN: FileCheck %s --implicit-check-not=error: < %t.err

// clang-format off
// CHECK: [[#@LINE+1]]:1: error: 'wait' must be inside a function
#pragma acc wait

void f(float *a, int n) {
// CHECK: [[#@LINE+3]]:13: error: unknown directive 'paralel'; did you mean 'parallel'?
// CHECK-NEXT: acc paralel loop
// CHECK-NEXT: ^~~~~~~
#pragma acc paralel loop
// CHECK: [[#@LINE+1]]:20: error: unknown clause 'copyinn'; did you mean 'copyin'?
#pragma acc region copyinn(a[0:n])
// CHECK: [[#@LINE+1]]:22: error: unknown clause 'lop'; did you mean 'loop'?
#pragma acc parallel lop
// CHECK: [[#@LINE+1]]:21: error: unknown clause 'quickly'{{$}}
#pragma acc kernels quickly
// CHECK: [[#@LINE+1]]:12: error: expected a directive after 'acc'
#pragma acc
// CHECK: [[#@LINE+1]]:19: error: expected 'enter data'
#pragma acc enter copyin(a[0:n])
// CHECK: [[#@LINE+1]]:24: error: 'copyout' is not allowed on 'enter data'
#pragma acc enter data copyout(a[0:n])
// CHECK: [[#@LINE+1]]:25: error: 'update' needs a clause: 'self' or 'device'
#pragma acc update async
// CHECK: [[#@LINE+1]]:29: error: expected ')'
#pragma acc data copy(a[0:n]
// CHECK: [[#@LINE+1]]:23: error: expected a variable
#pragma acc data copy()
// CHECK: [[#@LINE+1]]:22: error: expected '(' after 'copy'
#pragma acc data copy
// CHECK: [[#@LINE+1]]:25: error: expected a range with one colon
#pragma acc data copy(a[0:n:2])
// CHECK: [[#@LINE+1]]:29: error: expected ',' or ')' after a range
#pragma acc data copy(a[0:n].x)
// CHECK: [[#@LINE+1]]:25: error: unknown 'create' keyword 'zeros'; did you mean 'zero'?
#pragma acc data create(zeros: a[0:n])
// CHECK: [[#@LINE+1]]:32: error: expected an operator and ':'
#pragma acc parallel reduction(n)
// CHECK: [[#@LINE+1]]:32: error: unknown reduction operator 'mix'; did you mean 'max'?
#pragma acc parallel reduction(mix:n)
// CHECK: [[#@LINE+1]]:28: error: 'if' appears twice
#pragma acc parallel if(n) if(a)
// CHECK: [[#@LINE+1]]:22: error: 'gang' cannot be combined with 'seq'
#pragma acc loop seq gang
// CHECK: [[#@LINE+1]]:29: error: 'independent' takes no arguments
#pragma acc loop independent(1)
// CHECK: [[#@LINE+1]]:31: error: too many arguments to 'async'
#pragma acc parallel async(1, 2)
// CHECK: [[#@LINE+1]]:37: error: 'copy' must come before 'device_type'
#pragma acc parallel device_type(*) copy(n)
// CHECK: [[#@LINE+1]]:30: error: unknown 'default' keyword 'shared'
#pragma acc parallel default(shared)
  n++;
// CHECK: [[#@LINE+1]]:23: error: use of undeclared identifier 'b'
#pragma acc data copy(b[0:n])
  n = 1 +
// CHECK: [[#@LINE+1]]:1: error: 'wait' cannot stand in the middle of a statement
#pragma acc wait
      2;
  {
// CHECK: [[#@LINE+1]]:1: error: 'loop' must be followed by a statement
#pragma acc loop
  }
}
