// An array in one of two structs, of which each iteration chooses one.
// RUN: %simulated %compare --all-regions %s
#include <stdio.h>

struct material {
  int density, moduli[3];
};

static const struct material air = {1, {2, 3, 5}}, oil = {9, {7, 11, 13}};

int main(void) {
  struct material steel = {80, {17, 19, 23}}, glass = {25, {29, 31, 37}};
  static int solid[90], fluid[90], changed[90];
#pragma acc parallel loop
  for (int i = 0; i < 90; i++) {
    const struct material *own = i % 2 ? &steel : &glass;
    solid[i] = own->density * own->moduli[i % 3];
    fluid[i] = (i < 40 ? &air : &oil)->moduli[i % 3];
  }
#pragma acc parallel loop
  for (int i = 0; i < 90; i++) {
    struct material left = steel, right = glass;
    (i % 2 ? &left : &right)->moduli[i % 3] = i;
    changed[i] = left.moduli[1] + 100 * right.moduli[0];
  }
  for (int i = 0; i < 90; i++)
    printf("%d %d %d\n", solid[i], fluid[i], changed[i]);
}
