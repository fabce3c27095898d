// Pointers become arrays and offsets, and fixed places become variables.
// RUN: accc --acc-dump=normalize -fsyntax-only %s 2>&1 | FileCheck %s

struct Tally {
  long sum;
  int cells[100];
  int n;
};

void members(struct Tally *t) {
#pragma acc region
  for (int i = 0; i < t->n; i++)
    t->sum += t->cells[i]++;
}

void first_element(float *a, int n) {
#pragma acc region
  for (int i = 1; i < n; i++)
    a[i] += a[0];
}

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

void own_objects(struct Point *p, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    struct Point q = p[i];
    float pair[2] = {q.y, q.x};
    p[i].x = pair[0];
    p[i].y = pair[1];
  }
}

void picks(float *a, float *b, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    float *p = i % 2 ? a : b + 1;
    p[i] = 0;
  }
}

void table_of_pointers(float *out, const float *a, const float *b, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    const float *from[2] = {a, b + 1};
    out[i] = from[i % 2][i];
  }
}

void row_pointers(float **grid, int n) {
#pragma acc region
  for (int r = 0; r < n; r++) {
    float *cell = grid[r];
    for (int c = 0; c < n; c++)
      *cell++ = grid[n][c];
  }
}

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

void alternates(float *a, float *b, int n, int sweeps) {
#pragma acc region
  for (int s = 0; s < sweeps; s++) {
    float *from = s % 2 ? a : b, *to = s % 2 ? b : a;
    for (int i = 1; i < n; i++)
      to[i] = from[i - 1];
  }
}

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

void chases(struct Node *head) {
#pragma acc region
  for (struct Node *node = head; node; node = node->next)
    node->value = 0;
}

void escapes(int **out, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int own = i;
    out[i] = &own;
  }
}

struct __attribute__((packed)) Record {
  char kind;
  int value;
};

void packed(struct Record *r, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    r[i].value = 0;
}
