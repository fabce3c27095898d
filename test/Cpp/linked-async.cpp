// Links lead to what an earlier region of the same queue has yet to write.
// RUN: %compare --all-regions %s
#include <cstdio>
#include <vector>

struct Link { Link *next; int *value; };

int main() {
  int count = 20000, sums[64];
  std::vector<int> values(count);
  int *a = values.data();
  Link *head = nullptr;
  for (int k = 1; k < 5; k++)
    head = new Link{head, a + count - k};
  for (int round = 1; round < 6; round++) {
#pragma acc parallel loop async(1) copy(a[0:count])
    for (int i = 0; i < count; i++) {
      unsigned slow = i;
      for (int k = 0; k < 30; k++)
        slow = slow * slow + k;
      a[i] = slow == 1 ? 0 : round;
    }
#pragma acc parallel loop async(1) copyout(sums)
    for (int i = 0; i < 64; i++) {
      int sum = 0;
      for (Link *p = head; p; p = p->next)
        sum += *p->value;
      sums[i] = sum;
    }
#pragma acc wait
    printf("%d\n", sums[0]);
  }
}
