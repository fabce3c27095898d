// C's operators and conversions keep their exact meaning.
// RUN: %compare --all-regions %s
#include "Inputs/check.h"
#include <stdint.h>

enum Colour { Red = -3, Green, Blue = 70000 };

int main(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    signed char c = i;
    unsigned char u = i * 7;
    short s = i * 301;
    _Bool b = i & 6;
    c += 100, u -= 200, s *= 3, s >>= 1, u <<= 2, c /= -3, b--;
    c++;
    unsigned wide = -i;
    out[i] = c + u * 3 + s * 5 + b + (wide > 5) + (wide >> 28) + (-i >> 2) +
             -i / 7 + -i % 7 + (~u ^ i) + !i + ((uint64_t)wide << (i % 20));
  }
  show("narrow");

#pragma acc region
  for (int i = 0; i < N; i++) {
    int whole = i;
    float f = i * 0.37f;
    whole *= 1.75;
    whole -= f;
    _Bool some = f * 0.001;
    enum Colour colour = i % 2 ? Green : Blue;
    out[i] = whole + some + (unsigned char)(int)f + (long)-f + colour +
             (f > 40) + (unsigned long)(4e9f + 512 * i) + (long)(double)2.5L +
             sizeof(short[3]) + _Generic(f, float: 1, default: 2) + 'a';
  }
  show("mixed");

  register int k, count = N;
  register float step = 0.75f;
#pragma acc region
  for (k = 0; k < count; k++)
    out[k] = k * step;
  out[0] = k;
  show("registers");

#pragma acc region
  for (int i = 0; i < N; i++) {
    int a = i, b = 0, c;
    c = a++ % 2 && ++b;
    c += a-- % 3 || (b += 10);
    c += i % 5 ? b++ : (a *= 2, a + 1);
    c += (b = a = a + 3) + (i % 4 ?: 9);
    c += ({
      int square = a * a;
      square % 17;
    });
    out[i] = a + 1000 * b + 1000000LL * c;
  }
  show("effects");

  static int data[N + 8];
  for (int i = 0; i < N + 8; i++)
    data[i] = i * i % 97;
#pragma acc region
  for (int i = 0; i < N; i++) {
    const int *p = data + i, *q = &data[i + 7];
    int first = *p++;
    q -= 2;
    out[i] = first + 2 [p] + *(q - 1) * (q - p) + (p < q) + *--q + "abc"[i % 4];
  }
  show("pointers");
}
