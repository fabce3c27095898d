// Past a limit of inlining, a region is refused with the reason.
// RUN: accc++ -std=c++17 -fsyntax-only -Mneginfo %s 2>&1 | FileCheck %s

template <int Depth> int deep(int v) {
  if constexpr (Depth == 0)
    return v;
  else
    return deep<Depth - 1>(v);
}

template <int Depth> int wide(int v) {
  if constexpr (Depth == 0)
    return v * v;
  else
    return wide<Depth - 1>(v + 1) ^ wide<Depth - 1>(v + 2);
}

void run(int n, int *out) {
  // CHECK: more than 100 calls deep
#pragma acc region
  for (int i = 0; i < n; ++i)
    out[i] = deep<150>(i);
  // CHECK: past 50000 statements
#pragma acc region
  for (int i = 0; i < n; ++i)
    out[i] = wide<40>(i);
}
