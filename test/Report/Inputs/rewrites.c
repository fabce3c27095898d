// Each region as it is refused, and as its remedy says to write it.
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef FIXED
#define EITHER(before, after) after
#else
#define EITHER(before, after) before
#endif
#define EACH for (int i = 0; i < n; i++)

void dependences(float *a, float *b, unsigned *r, int n) {
  // REMEDY: Write the results to another array
#pragma acc region
  EACH {
    if (a[i + 1] < 0) abort();
    EITHER(a, b)[i] = a[i + 1] * a[i];
  }

  // REMEDY: Give each iteration its own elements
#pragma acc region
  EACH {
    if (b[i] > 0) a[2 * i] = 1;
    if (b[i] > 1) a[EITHER(i + 8, 2 * i + 1)] = 2;
  }

  unsigned seed = 1;
  // REMEDY: at the start of each iteration, or compute it from the counter
#pragma acc region
  for (int i = 0; i < n; i++) {
    seed = EITHER(seed * seed, i * i) + 12345u;
    r[i] = seed;
  }

  int k = 0;
  // REMEDY: give it a counter and a bound
#pragma acc region
  while (EITHER(a[k] * b[k] > 0, k < n))
    a[k] *= 2, k++;
}

int firstNegative(float *a, int n) {
  int first = n;
  // REMEDY: set a flag instead of leaving
#pragma acc region
  for (int i = 0; i < n; i++) {
    a[i] -= 1;
    if (a[i] < 0 && i < first) {
      first = i;
      EITHER(break, );
    }
  }
  return first;
}

void extent(float *a, const float *table, int size, int n) {
  // REMEDY: name it in a data clause
#ifdef FIXED
#pragma acc kernels copyin(table[0:size])
#else
#pragma acc kernels
#endif
  EACH {
    int at = 0;
    while (table[at] < a[i]) at++;
    a[i] = at;
  }
}

void tables(int ***t, int n) {
  // REMEDY: The sizes of its rows are not known
#ifdef FIXED
#pragma acc kernels copy(t[0:n][0:2][0:4])
#else
#pragma acc kernels
#endif
  EACH t[i][0][1] = i;
}

void steered(float *a, int **rows, int *firsts, int n) {
  // REMEDY: Keep that value in a plain array
#pragma acc region
  for (int step = 0; step < n; step++) {
    if (EITHER(rows[step][0], firsts[step]) < step) break;
    EACH a[i] += i;
    a[0] = a[5];
  }
}

__attribute__((weak)) float elsewhere(float);
static float here(float x) { return x * x; }
EITHER(__attribute__((weak)), ) float replaceable(float x) { return x + 1; }
static float second(int count, EITHER(..., float x)) { return count; }
float shared[2] = {1, 2}, *kept;
static float biased(int i) {
  static float own[2] = {1, 2};
  return EITHER(own, shared)[i % 2];
}
_Thread_local float perThread;
static float scaled(float x, const float *address) {
  return x * EITHER(perThread, *address);
}

void calls(float *a, float (*f)(float), int n) {
  // REMEDY: Allocate the memory before the region
#pragma acc region
  EACH {
    EITHER(float *t = kept = malloc(8), float t[2]);
    t[0] = a[i], t[1] = 2;
    a[i] = t[0] * t[1];
  }

  // REMEDY: do the input or output outside the region
#pragma acc region
  EACH EITHER(fprintf(stderr, "%f", a[i] * 2), a[i] *= 2);

  // REMEDY: Move that code out of the region
#pragma acc region
  EACH { a[i] *= 2; EITHER(srand(1), ); }

  // REMEDY: mark the loop 'independent' if any order will do
#pragma acc region
#ifdef FIXED
#pragma acc loop independent
#endif
  for (int i = 0; i < n; i++) printf("%d\n", i);

  int ok = 1;
  // REMEDY: guards is safe to compute in every iteration
#pragma acc region
  for (int i = 0; i < n; i++) ok = ok && a[(int)a[i]] > 0;
  printf("%d\n", ok);

  // REMEDY: Use a literal format
#pragma acc parallel loop
  for (int i = 0; i < n; i++) printf("%*d", EITHER(n, 4), i);

  // REMEDY: or test for the error before it
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    EITHER(if (a[i] < 0) abort(), );
    printf("%f\n", a[i]);
  }

  // REMEDY: write a function that does its work
#pragma acc region
  EACH a[i] = EITHER(strtod("1.5", 0), here(i));

  // REMEDY: Give each iteration a state of its own
#pragma acc region
  EACH {
    unsigned state = i;
    a[i] = EITHER(rand(), rand_r(&state));
  }

  // REMEDY: Define it in a header
#pragma acc region
  EACH a[i] = EITHER(elsewhere, here)(a[i]);

  // REMEDY: Remove the weak attribute
#pragma acc region
  EACH a[i] = replaceable(a[i]);

  // REMEDY: Give it a fixed list of parameters
#pragma acc region
  EACH a[i] = second(1, a[i]);

  // REMEDY: Declare it at file scope, or pass the region a pointer
#pragma acc region
  EACH a[i] = biased(i);

  const float *address = &perThread;
  // REMEDY: Take its address before the region
#pragma acc region
  EACH a[i] = scaled(a[i], address);
}

struct __attribute__((packed)) Packed { char tag; float value; };
struct Node { float value; };
static float twice(const float *x) { return 2 * *x; }

void data(float *a, volatile float *knob, struct Packed *p, char *bytes,
          EITHER(float **, int *) chosen, int n) {
  // REMEDY: Use float, double or an integer
#pragma acc region
  EACH a[i] = (EITHER(long double, double))a[i] / 3;

  float setting = *knob;
  // REMEDY: Copy it to a variable that is not volatile
#pragma acc region
  EACH a[i] *= EITHER(*knob, setting);

  EITHER(float *_Atomic next = a, int next = 0);
  // REMEDY: Use a plain variable under '#pragma acc atomic'
#pragma acc parallel loop copy(next)
  for (int i = 0; i < n; i++) {
    EITHER(atomic_fetch_add(&next, 1), _Pragma("acc atomic") next += 1);
  }

  atomic_int lock = 0;
  EITHER(int, atomic_int) count = 0;
  // REMEDY: Update the shared values themselves atomically
#pragma acc parallel loop copy(lock, count)
  for (int i = 0; i < n; i++) {
    EITHER(while (atomic_exchange(&lock, 1)), );
    count += 1;
    EITHER(lock = 0, );
  }

  struct { unsigned hits EITHER(: 20, ); } tally = {0};
  // REMEDY: Use one of OpenACC's forms
#pragma acc parallel loop copy(tally)
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    tally.hits += 1;
  }

  // REMEDY: Copy the member to a variable first
#pragma acc region
  EACH {
    float value = p[i].value;
    a[i] = twice(EITHER(&p[i].value, &value));
  }

  // REMEDY: Copy its bytes with memcpy
#pragma acc region
  EACH EITHER(a[i] = *(float *)(bytes + 4 * i + 1), memcpy(&a[i], bytes + 4 * i + 1, 4));

  // REMEDY: a size that the region does not compute
#pragma acc region
  EACH {
    float t[EITHER(i % 4 + 1, 4)];
    for (int j = 0; j <= i % 4; j++) t[j] = a[i] + j;
    a[i] = t[i % 4];
  }

  // REMEDY: Keep it as a pointer
#pragma acc region
  EACH {
    float pair[2] = {a[i], 1};
    EITHER(uintptr_t at = (uintptr_t)pair ^ n, float *at = pair);
    a[i] = (EITHER((float *)(at ^ n), at))[i % 2];
  }

  // REMEDY: Store an index or a value
#pragma acc region
  EACH {
    float pair[2] = {a[i], 1};
    chosen[i] = EITHER(&pair[i % 2], i % 2);
  }
}

static void release(float *x) { *x = 0; }

static void inner(float *a, int n) {
#pragma acc update device(a[0:n])
}

void statements(float *a, struct Node *node, int n) {
  // REMEDY: Use a loop, 'break' or 'continue' instead
#pragma acc region
  EACH {
    EITHER(again: a[i] /= 2; if (a[i] > 1) goto again, a[i] /= 2; for (int k = 0; k < 9; k++) if (a[i] > 1) a[i] /= 2);
  }

  // REMEDY: Set a flag in the region, and test it afterwards
  int negative = 0;
#pragma acc region
  EACH if (a[i] < 0) EITHER(return, negative = 1);
  if (negative) return;

  // REMEDY: Put each case directly in the body of its switch
#pragma acc region
  EACH switch (i % 2) {
  case 0:
    EITHER(if (a[i] > 0) { case 1: a[i] = 1; }, if (a[i] <= 0) break; case 1: a[i] = 1;)
  }

  // REMEDY: Write it in plain C or C++
#pragma acc region
  EACH { a[i] += 1; EITHER(__asm__(""), ); }

  // REMEDY: Move the directive out of the region
#pragma acc region
  EACH { a[i] += 1; EITHER(inner(a, n), ); }

  // REMEDY: Call the cleanup function yourself
#pragma acc region
  EACH {
    float x EITHER(__attribute__((cleanup(release))), ) = a[i];
    a[i] = x * x;
    EITHER(, release(&x));
  }

  float local;
  // REMEDY: Use a local variable in its place
#ifdef FIXED
#pragma acc parallel loop private(local)
#else
#pragma acc parallel loop private(node->value)
#endif
  for (int i = 0; i < n; i++) a[i] = EITHER(node->value, local) = a[i] + 1;
}

int logarithms(float *a, int n) {
  EITHER(errno = 0, (void)0);
  // REMEDY: Test the results with isfinite(), or give
#pragma acc region
  EACH a[i] = logf(a[i]);
  return EITHER(errno == 0, isfinite(a[0]));
}

int squares(float *a, int n) {
  // REMEDY: Test the results with isfinite()
#pragma acc region
  EACH a[i] *= a[i];
  return EITHER(!fetestexcept(FE_OVERFLOW), isfinite(a[0]));
}

void beside_updates(int n, const int *to, const int *own, int *sums, int *y) {
// REMEDY: put '#pragma acc atomic' on each update
#pragma acc region
#ifdef FIXED
#pragma acc loop independent
#endif
  for (int i = 0; i < n; i++) {
    int square = y[own[i]] *= y[own[i]];
#ifdef FIXED
#pragma acc atomic
#endif
    sums[to[i]] += square;
  }
}

struct link { struct link *next; int value; };

void lists(struct link **heads, int n) {
  // REMEDY: If a counted loop around it is parallel
#pragma acc region
#ifdef FIXED
#pragma acc loop independent
#endif
  for (int i = 0; i < n; i++)
    for (struct link *p = heads[i]; p; p = p->next)
      p->value += i;
}
