// Jumps become branches, and temporaries go where the analysis needs them gone.
// RUN: accc --acc-dump=normalize -fsyntax-only %s | FileCheck %s

// CHECK-LABEL: region in skips at
// CHECK: if (!(a[i64(i)] < 0.0f)) {
// CHECK-NEXT: a[i64(i)] = 1.0f
void skips(float *a, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    if (a[i] < 0)
      continue;
    a[i] = 1;
  }
}

static int clamp(int x, int n) {
  if (x < 0)
    return 0;
  if (x >= n)
    return n - 1;
  return x;
}

// CHECK-LABEL: region in clamps at
// CHECK: for i in
// CHECK-NEXT: a[i64(i)] = b[i64(max(i - 2, 0))] + b[i64(min(n - 1, i + 2))]
void clamps(float *a, const float *b, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int left = i - 2;
    if (left < 0)
      left = 0;
    a[i] = b[left] + b[clamp(i + 2, n)];
  }
}

// CHECK-LABEL: region in switches at
// CHECK: if (i % 5 == 0 || i % 5 == 1) {
// CHECK-NEXT: a[i64(i)] = 1
// CHECK-NEXT: } else {
// CHECK-NEXT: if (i % 5 == 2) {
// CHECK-NEXT: a[i64(i)] = 2
// CHECK-NEXT: }
// CHECK-NEXT: a[i64(i)] = a[i64(i)] + 3
void switches(int *a, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    switch (i % 5) {
    case 0:
    case 1:
      a[i] = 1;
      break;
    case 2:
      a[i] = 2;
    default:
      a[i] += 3;
    }
}

// CHECK-LABEL: region in lives at
// CHECK: for i in
// CHECK-NEXT: f32 t
// CHECK: for i.2 in
// CHECK-NEXT: f32 t.2
void lives(float *a, float *b, int n) {
  float t;
#pragma acc region
  {
    for (int i = 0; i < n; i++) {
      t = a[i] + 1;
      a[i] = t * t;
    }
    for (int i = 0; i < n; i++) {
      t = b[i] - 1;
      b[i] = t * t;
    }
  }
}

// CHECK-LABEL: region in appends at
// CHECK: out[i64(kept)] = x[i64(i)]
// CHECK-NEXT: kept = kept + 1
int appends(int *out, const int *x, int n) {
  int kept = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      out[kept++] = x[i];
  return kept;
}

// CHECK-LABEL: region in updates at
// CHECK: for i in
// CHECK-NEXT: bins[i64(x[i64(i)] % 16)] = bins[i64(x[i64(i)] % 16)] + 1.0f
void updates(float *bins, const int *x, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int bin = x[i] % 16;
    float old = bins[bin];
    bins[bin] = old + 1;
  }
}
