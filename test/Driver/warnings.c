// A warning comes once, at the user's own line and column.
// RUN: accc -Wall -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: accc -Wall -fsyntax-only --acc-emit=%t %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:

void f(float *a, int n) {
#pragma acc parallel loop                                                      \
    copy(a[0 : n])
  for (int i = 0; i < n; i++) {
    // CHECK: warnings.c:[[#@LINE+1]]:9: warning: unused variable 'unused'
    int unused;
    a[i] = 0;
  }
}
