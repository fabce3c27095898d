// The functions of OpenCL C that the kernels of random regions call. A kernel
// that needs another fails to build, with the name of the missing symbol.

#define API __attribute__((overloadable, visibility("default")))
#define WIDTHS(F, ...) \
  F(2, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define INTEGERS(F) \
  F(char) F(uchar) F(short) F(ushort) F(int) F(uint) F(long) F(ulong)
#define FLOATS(F) F(float) F(double)
#define EACH(N) for (int i = 0; i < N; i++)

#define LOAD(N, T, SPACE) \
  API T##N vload##N(size_t at, const SPACE T *p) { \
    T##N v; EACH(N) v[i] = p[at * N + i]; return v; }
#define STORE(N, T, SPACE) \
  API void vstore##N(T##N v, size_t at, SPACE T *p) { \
    EACH(N) p[at * N + i] = v[i]; }
#define MOVE(N, T) \
  LOAD(N, T, global) LOAD(N, T, local) LOAD(N, T, private) \
  LOAD(N, T, constant) \
  STORE(N, T, global) STORE(N, T, local) STORE(N, T, private)
#define ORDER(N, T) \
  API T##N min(T##N a, T##N b) { return b < a ? b : a; } \
  API T##N max(T##N a, T##N b) { return a < b ? b : a; } \
  API T##N clamp(T##N a, T##N low, T##N high) { return min(max(a, low), high); }
#define CONVERT_TO(N, FROM, TO) \
  API TO##N convert_##TO##N(FROM##N v) { \
    return __builtin_convertvector(v, TO##N); }
#define CONVERT(N, T) \
  CONVERT_TO(N, T, int) CONVERT_TO(N, T, uint) CONVERT_TO(N, T, long) \
  CONVERT_TO(N, T, float) CONVERT_TO(N, T, double)
#define NUMBER(T) \
  ORDER(, T) WIDTHS(ORDER, T) WIDTHS(MOVE, T) WIDTHS(CONVERT, T) \
  API void prefetch(const global T *p, size_t count) {}
INTEGERS(NUMBER) FLOATS(NUMBER)

#define UNARY(T, NAME, BUILTIN) \
  API T NAME(T a) { return __builtin_elementwise_##BUILTIN(a); }
#define BINARY(T, NAME, BUILTIN) \
  API T NAME(T a, T b) { return __builtin_elementwise_##BUILTIN(a, b); }
#define MATH(N, T) \
  UNARY(T##N, fabs, abs) UNARY(T##N, sqrt, sqrt) UNARY(T##N, floor, floor) \
  BINARY(T##N, fmin, minnum) BINARY(T##N, fmax, maxnum) \
  API T##N fma(T##N a, T##N b, T##N c) { return a * b + c; } \
  API T##N mad(T##N a, T##N b, T##N c) { return a * b + c; }
#define FLOATING(T) \
  MATH(, T) WIDTHS(MATH, T) \
  BINARY(T, copysign, copysign) \
  API int isnan(T a) { return a != a; } \
  API int isinf(T a) { return __builtin_isinf(a); } \
  API int isfinite(T a) { return __builtin_isfinite(a); } \
  API int signbit(T a) { return __builtin_signbit(a); }
FLOATS(FLOATING)

#define BITS(T) \
  API T popcount(T a) { return __builtin_popcountg(a); } \
  API T clz(T a) { return __builtin_clzg(a, (int)sizeof a * 8); }
BITS(uint) BITS(ulong)
API ulong mul_hi(ulong a, ulong b) { return (unsigned __int128)a * b >> 64; }

// Nothing runs beside an item, so any update is atomic.
#define UPDATE(NAME, T, SPACE, RESULT, ...) \
  API T NAME(volatile SPACE T *p, ##__VA_ARGS__) { \
    T old = *p; *p = RESULT; return old; }
#define UPDATES(STEM, T, SPACE) \
  UPDATE(STEM##_add, T, SPACE, (ulong)old + v, T v) \
  UPDATE(STEM##_sub, T, SPACE, (ulong)old - v, T v) \
  UPDATE(STEM##_min, T, SPACE, min(old, v), T v) \
  UPDATE(STEM##_max, T, SPACE, max(old, v), T v) \
  UPDATE(STEM##_and, T, SPACE, old & v, T v) \
  UPDATE(STEM##_or, T, SPACE, old | v, T v) \
  UPDATE(STEM##_xor, T, SPACE, old ^ v, T v) \
  UPDATE(STEM##_xchg, T, SPACE, v, T v) \
  UPDATE(STEM##_inc, T, SPACE, old + 1) \
  UPDATE(STEM##_dec, T, SPACE, old - 1) \
  UPDATE(STEM##_cmpxchg, T, SPACE, old == seen ? v : old, T seen, T v)
#define ATOMICS(STEM, T) UPDATES(STEM, T, global) UPDATES(STEM, T, local)
ATOMICS(atomic, int) ATOMICS(atomic, uint)
ATOMICS(atom, long) ATOMICS(atom, ulong)
