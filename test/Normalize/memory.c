// Pointers become arrays and offsets, and fixed places become variables.
// RUN: accc --acc-dump=normalize -fsyntax-only %s | FileCheck %s

struct Tally {
  long sum;
  int cells[100];
  int n;
};

// CHECK-LABEL: region in members at
// CHECK: input i32 t->n = load<i32>(t + 408)
// CHECK: array t->cells at t + 8 of 400 bytes
// CHECK: result t->sum to t
// CHECK: for i in [0, t->n) {
void members(struct Tally *t) {
#pragma acc region
  for (int i = 0; i < t->n; i++)
    t->sum += t->cells[i]++;
}

// CHECK-LABEL: region in first_element at
// CHECK: a[i64(i)] = a[i64(i)] + a[0]
void first_element(float *a, int n) {
#pragma acc region
  for (int i = 1; i < n; i++)
    a[i] += a[0];
}

// CHECK-LABEL: region in counted at
// CHECK: array count at count of 4 bytes
// CHECK: atomic old = count[0], then old + i
void counted(int *count, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    *count += i;
  }
}

struct Point {
  float x, y;
};

// CHECK-LABEL: region in own_objects at
// CHECK-NOT: private
// CHECK: p<f32>@(i64(i) * 8) = p<f32>@(i64(i) * 8 + 4)
void own_objects(struct Point *p, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    struct Point q = p[i];
    float pair[2] = {q.y, q.x};
    p[i].x = pair[0];
    p[i].y = pair[1];
  }
}

// CHECK-LABEL: region in picks at
// CHECK: if (i % 2 != 0) {
// CHECK-NEXT: a[i64(i)] = 0.0f
// CHECK-NEXT: } else {
// CHECK-NEXT: b[1 + i64(i)] = 0.0f
void picks(float *a, float *b, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    float *p = i % 2 ? a : b + 1;
    p[i] = 0;
  }
}

// CHECK-LABEL: region in table_of_pointers at
// CHECK: private from of 16 bytes
// CHECK: out[i64(i)] = {{.*}} ? a<f32>@({{.*}}) : b<f32>@(
void table_of_pointers(float *out, const float *a, const float *b, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    const float *from[2] = {a, b + 1};
    out[i] = from[i % 2][i];
  }
}

// CHECK-LABEL: region in row_pointers at
// CHECK: array grid[] in the rows of grid
// CHECK: grid[i64(r)][i64(c)] = grid[i64(n)][i64(c)]
void row_pointers(float **grid, int n) {
#pragma acc region
  for (int r = 0; r < n; r++) {
    float *cell = grid[r];
    for (int c = 0; c < n; c++)
      *cell++ = grid[n][c];
  }
}

// CHECK-LABEL: region in swaps at
// CHECK: if (u#tag == 1) {
// CHECK-NEXT: for i in
// CHECK-NEXT: v[i64(i)] = u[i64(i - 1)]
// CHECK-NEXT: }
// CHECK-NEXT: } else {
// CHECK-NEXT: for i.2 in
// CHECK-NEXT: u[i64(i.2)] = v[i64(i.2 - 1)]
float *swaps(float *u, float *v, int n, int sweeps) {
#pragma acc region
  for (int s = 0; s < sweeps; s++) {
    for (int i = 1; i < n; i++)
      v[i] = u[i - 1];
    float *old = u;
    u = v;
    v = old;
  }
  return u;
}

// CHECK-LABEL: region in alternates at
// CHECK: if (s % 2 != 0) {
// CHECK-NEXT: for i in
// CHECK-NEXT: b[i64(i)] = a[i64(i - 1)]
void alternates(float *a, float *b, int n, int sweeps) {
#pragma acc region
  for (int s = 0; s < sweeps; s++) {
    float *from = s % 2 ? a : b, *to = s % 2 ? b : a;
    for (int i = 1; i < n; i++)
      to[i] = from[i - 1];
  }
}

// CHECK-LABEL: region in reduces at
// CHECK: for i in [0, n) independent reduction(+:t->sum) reduction(+:sums) {
void reduces(long *sums, struct Tally *t, const int *x, int n) {
#pragma acc parallel loop reduction(+ : sums[0 : 4], t->sum)
  for (int i = 0; i < n; i++) {
    sums[i % 4] += x[i];
    t->sum += x[i];
  }
}

struct Node {
  struct Node *next;
  int value;
};

// CHECK-LABEL: region in chases at
// CHECK: linked_data<i32>@(i64(node) + 8) = 0
// CHECK-NEXT: node = linked_data<ptr>@(i64(node))
void chases(struct Node *head) {
#pragma acc region
  for (struct Node *node = head; node; node = node->next)
    node->value = 0;
}

// CHECK-LABEL: region in escapes at
// CHECK: obstacle: Stored address of 'own'
void escapes(int **out, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int own = i;
    out[i] = &own;
  }
}

// CHECK-LABEL: region in misaligned at
// CHECK: obstacle: Misaligned access
void misaligned(char *bytes, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    *(int *)(bytes + 1 + 4L * i) = 0;
}

struct Level {
  int n;
  float *u;
};

// CHECK-LABEL: region in one_element at
// CHECK-NOT: rows
// CHECK: for i in [0, levels[l].n) {
// CHECK-NEXT: levels[l].u[i64(i)] = 0.0f
void one_element(struct Level *levels, int l) {
#pragma acc region
  for (int i = 0; i < levels[l].n; i++)
    levels[l].u[i] = 0;
}

// CHECK-LABEL: region in bound_in_table at
// CHECK: input i32 size[l] =
// CHECK: for i in [0, size[l]) {
void bound_in_table(float *u, const int *size, int l) {
#pragma acc region
  for (int i = 0; i < size[l]; i++)
    u[i] = 0;
}

// CHECK-LABEL: region in guarded at
// CHECK: array weights at weights
void guarded(float *a, const float *weights, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    a[i] = n > 5000 ? weights[5000] : 0;
}
