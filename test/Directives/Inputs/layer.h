// A portability layer in small: functors pass through an adapter to one loop.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <openacc.h>

#define IF_ON_HOST(CODE)                                                       \
  if constexpr (acc_on_device(acc_device_host)) {                              \
    CODE                                                                       \
  }
#define IF_ON_DEVICE(CODE)                                                     \
  if constexpr (acc_on_device(acc_device_not_host)) {                          \
    CODE                                                                       \
  }

namespace layer {

inline int side() {
  IF_ON_HOST(return 1;)
  IF_ON_DEVICE(return 2;)
}

template <class T> int partOf(T value) {
  if constexpr (sizeof(T) > 8 && acc_on_device(acc_device_host))
    return value.part;
  return 0;
}

struct View {
  long *data;
  long &operator()(int i) const {
    IF_ON_HOST(std::abort();)
    return data[i];
  }
};

template <class... Args> void print(const char *format, Args... args) {
  if constexpr (sizeof...(Args) == 0)
    std::printf("%s", format);
  else
    std::printf(format, args...);
}

enum class Level { Gang = -1, Vector };
template <class Functor, Level> struct Adapter {
  Functor functor;
  void operator()(int i) const { functor(i); }
};
template <class Functor, template <class> class Box> struct Boxed {
  Functor functor;
  void operator()(int i) const { functor(i + sizeof(Box<char>)); }
};
template <class T> struct Pair {
  T both[2];
};

template <class Functor> void run(int count, Functor functor) {
#pragma acc parallel loop copyin(functor)
  for (int i = 0; i < count; ++i)
    functor(i);
}

template <class Functor> void forAll(int count, Functor functor) {
  run(count, Adapter<Functor, Level::Gang>{functor});
}

inline void add(long *to, const long *from, int parts) {
  for (int part = 0; part < parts; ++part)
    to[part] += from[part];
}

inline void runningSums(View values, int count) {
  long sum = 0, pair[2] = {};
#pragma acc parallel loop seq copy(pair)
  for (int i = 0; i < count; ++i) {
    add(&sum, &values(i), 1);
    add(pair, values.data, 2);
    values(i) = sum;
  }
}

template <class T> T neverUsed(T value) {
  T twice;
  T twice = value;
#pragma acc loop vector
  for (int i = 0; i < 2; ++i)
    twice += value;
  return twice;
}

} // namespace layer
