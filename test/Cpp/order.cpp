// What C++ runs, and in which order.
// RUN: %simulated %compare --unset-bits --all-regions %s
#include "../Lower/Inputs/check.h"
#include <algorithm>

struct Logged {
  long long *log;
  int id;
  ~Logged() { *log = *log * 10 + id; }
};

// Whether the copy is made or not, one life of the id ends here at most.
struct Token {
  int *ended, id;
  Token(int *ended, int id) : ended(ended), id(id) {}
  Token(Token &&other) : ended(other.ended), id(other.id) { other.id = 0; }
  ~Token() { *ended += id; }
};
static Token firstOdd(int *ended, int from) {
  for (int id = from;; ++id) {
    Token token(ended, id);
    if (id % 2) return token;
  }
}

static void destructors() {
#pragma acc region
  for (int i = 0; i < N; ++i) {
    long long log = 0;
    { Logged all[2][2] = {{{&log, 1}, {&log, 2}}, {{&log, 3}, {&log, 4}}}; }
    int ended = 0;
    { Token kept = firstOdd(&ended, i); }
    using Number = long long;
    Number *p = out;
    (p++)->~Number();
    out[i] = (log * 1000 + ended) * 2 + (p - out);
  }
  show("destructors");
}

struct Count {
  int value;
};
static Count &operator+=(Count &left, int right) {
  left.value += right;
  return left;
}

static void operands() {
#pragma acc region
  for (int i = 0; i < N; ++i) {
    int best = 0, k = 0;
    auto visit = [&] { return best += 10, i % 16; };
    best = std::max(best, visit());
    best = std::max(std::min(best, 100), visit());
    Count counts[3] = {};
    counts[k++] += k++;
    out[i] = best * 100 + counts[0].value * 10 + counts[1].value;
  }
  show("operands");
}

struct Flags {
  Flags() {}
  unsigned low : 3;
};
struct Tagged : Flags {
  char tag;
};
struct Picker {
  int Count::*members[2];
};

static void layout() {
#pragma acc region
  for (int i = 0; i < N; ++i) {
    Tagged a, b;
    a.low = 1, a.tag = 2, b.low = i, b.tag = 3;
    static_cast<Flags &>(a) = b;
    Picker none = Picker(), first = {{&Count::value}};
    out[i] = a.low * 100 + a.tag * 10 + !none.members[1] + 2 * !first.members[1];
  }
  show("layout");
}

namespace settings {
int gain = 7;
}

static void names() {
  int row = 0, pairs[2][2] = {{1, 2}, {3, 4}};
#pragma acc region
  for (int i = 0; i < N; ++i) {
    using namespace settings;
    out[i] = gain * i;
    row = i % 2;
  }
  auto [left, right] = pairs[row];
  out[0] = left * 10 + right;
  show("names");
}

int main() {
  destructors();
  operands();
  layout();
  names();
}
