// A scalar is written back only if the program may still read it.
// RUN: accc -fsyntax-only --acc-dump=normalize %s | FileCheck %s --implicit-check-not=result

// CHECK-LABEL: region in dead
void dead(int n, double *a) {
  int i;
  double t;
#pragma acc region
  for (i = 0; i < n; i++)
    t = a[i], a[i] = t * t;
  for (i = 0; i < n; i++)
    t = a[i], a[i] = t + 1;
}

// CHECK-LABEL: region in conditional
// CHECK: result t
double conditional(int n, double *a) {
  double t = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    t = a[i];
  if (n > 3)
    t = 1;
  return t;
}

// CHECK-LABEL: region in next_round
// CHECK: result t
void next_round(int n, double *a) {
  double t = 0;
  while (n--) {
    a[n] += t;
#pragma acc region
    for (int i = 0; i < n; i++)
      t = a[i];
  }
}

// CHECK-LABEL: region in past_a_break
// CHECK: result t
double past_a_break(int n, double *a) {
  double t;
  do {
#pragma acc region
    for (int i = 0; i < n; i++)
      t = a[i];
    if (n == 7)
      break;
    t = 0;
  } while (n--);
  return t;
}

// CHECK-LABEL: region in escaped
// CHECK: result t
double escaped(int n, double *a) {
  double t, *p = &t;
#pragma acc region
  for (int i = 0; i < n; i++)
    t = a[i];
  return *p;
}
