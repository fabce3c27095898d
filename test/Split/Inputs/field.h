#pragma once
#include <vector>

inline void shift(std::vector<long> &values, long by) {
  for (long &value : values)
    value += by;
}

template <class T> struct Field {
  std::vector<T> values;
  explicit Field(int n) : values(n) {
    for (int i = 0; i < n; i++)
      values[i] = T(i % 11);
  }
  T sum() const {
    T all = T();
    for (unsigned i = 0; i < values.size(); i++)
      all += values[i];
    return all;
  }
};
