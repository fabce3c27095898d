// Missing reductions behind references, members, lambdas and templates.
// RUN: %compare --all-regions %s | FileCheck %s --implicit-check-not=warning:
#include <algorithm>
#include <cstdio>

constexpr int N = 2000;
static int order[N];

// A field whose object and elements stay on the device, as solvers keep them.
struct Field {
  double *data = new double[N];
  double total = 0;
  explicit Field(int period) {
    for (int i = 0; i < N; i++)
      data[i] = i % period;
#pragma acc enter data copyin(this[:1], data[:N])
  }
  ~Field() {
#pragma acc exit data delete(data[:N], this[:1])
    delete[] data;
  }
  double &operator[](int i) const { return data[i]; }
  double sum() {
#pragma acc parallel loop present(this[:1])
    for (int i = 0; i < N; i++)
      total += data[i];
#pragma acc update host(total)
    return total;
  }
};

static int relax(Field &u, const Field &goal) {
  int sweeps = 0;
  double error = 1, squares;
  while (error > 0.01 && sweeps < 50) {
    squares = 0;
#pragma acc parallel loop independent present(u, goal) async
    for (int j = 0; j < N; j++) {
      const int i = order[j];
      error = (goal[i] - u[i]) / 2;
      u[i] += error;
      squares += error * error;
    }
    // CHECK-DAG: Generating implicit reduction(+:squares)
#pragma acc wait
    error = squares;
    sweeps++;
  }
  return sweeps;
}

template <typename T> static void raise(T &to, T value) {
  to = std::max(to, value);
}

template <typename T> static T gather(T &outer) {
  T least = 50, most = 0, even = 0;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    least = std::min<T>(least, order[i]);
    raise<T>(most, order[i]);
    [&](int value) { even += value % 2 == 0; }(order[i]);
    outer += order[i] & 3;
  }
  // CHECK-DAG: Generating implicit reduction(min:least)
  // CHECK-DAG: Generating implicit reduction(max:most)
  // CHECK-DAG: Generating implicit reduction(+:even)
  return least + 2 * most + 3 * even;
}

#pragma acc routine gang
static void count_odd(int &odd) {
#pragma acc loop gang
  for (int i = 0; i < N; i++)
    odd += order[i] % 2;
}

int main() {
  for (int i = 0; i < N; i++)
    order[i] = i * 7 % N;
  Field u(5), goal(9);
  std::printf("%d\n", relax(u, goal));
  std::printf("%g\n", goal.sum());
  float real = 1;
  int whole = 2, odd = 0;
  std::printf("%g %d\n", gather(real), gather(whole));
#pragma acc parallel
  count_odd(odd);
  std::printf("%g %d %d\n", real, whole, odd);
}
