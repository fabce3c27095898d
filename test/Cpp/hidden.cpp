// A name that means another thing at the directive is not taken for the
// variable that an inlined function reads.
// RUN: %simulated %compare --anywhere -w %s | FileCheck %s
// CHECK-COUNT-8: The address of '{{gain|level|size}}' cannot be taken at the directive
#include "../Lower/Inputs/check.h"
#include <iterator>
#include <utility>

enum class Named { gain = 40 };
namespace {
int level = 3;
namespace inner {
using ::level;
}
int size = 4;
int sized(int i) { return i * size; }
} // namespace
using namespace std;
static int levelled(int i) { return i * inner::level; }

#define FILL(call)                                                                                                     \
  _Pragma("acc region") for (int i = 0; i < N; i++) out[i] = call(i);                                                  \
  show(#call)

int main(int argc, char **) {
  static int gain = 7;
  auto gained = [](int i) { return i * gain; };
  {
    auto [other, gain] = std::pair(1, 10);
    FILL(gained);
  }
  {
    enum { gain = 20 };
    FILL(gained);
  }
  {
    union {
      int gain = 30;
    };
    FILL(gained);
  }
  {
    using enum Named;
    FILL(gained);
  }
  try {
    throw 50;
  } catch (int gain) {
    FILL(gained);
  }
  switch (argc) {
  default:
    int gain = 60;
    FILL(gained);
  }
  FILL(levelled);
  FILL(sized);
}

int level = 70;
