/*===- accc_tasks.h - Helpers for generated functions -------------*- C -*-===*\
|*
|* Launchers, and the kernels that the host's threads run, use these. Like
|* accc_runtime.h, this comes before the user's text and includes no library.
|*
\*===----------------------------------------------------------------------===*/

#ifndef ACCC_TASKS_H
#define ACCC_TASKS_H

#pragma GCC system_header

#include <accc_runtime.h>

#define ACCC_MIN(a, b) ((b) < (a) ? (b) : (a))
#define ACCC_MAX(a, b) ((a) < (b) ? (b) : (a))
#define ACCC_BITCAST(to, from, value)                                          \
  ({                                                                           \
    from accc_from = value;                                                    \
    to accc_to;                                                                \
    __builtin_memcpy(&accc_to, &accc_from, sizeof accc_to);                    \
    accc_to;                                                                   \
  })

#define ACCC_INLINE static __inline__ __attribute__((__always_inline__))
/* Optimized for size, which is quicker to compile. */
#define ACCC_COMPACT __attribute__((__cold__))

/* A root that may set errno would not go into vectors. */
#if defined(__clang__) && __clang_major__ >= 18
ACCC_INLINE double accc_sqrt(double x) { return __builtin_elementwise_sqrt(x); }
ACCC_INLINE float accc_sqrtf(float x) { return __builtin_elementwise_sqrt(x); }
#else
#define accc_sqrt __builtin_sqrt
#define accc_sqrtf __builtin_sqrtf
#endif

/* The C library's, under names that no function of the user's has. */
double accc_jn_double(int order, double x) __asm__("jn");
double accc_yn_double(int order, double x) __asm__("yn");
float accc_jn_float(int order, float x) __asm__("jnf");
float accc_yn_float(int order, float x) __asm__("ynf");

/* The compiler cannot tell that an operand is a product. Adding a known zero
   may be fused, or left out. */
#if defined(__x86_64__) && defined(__SSE2__)
#define ACCC_HIDDEN "+x"
#else
#define ACCC_HIDDEN "+m"
#endif
#define ACCC_DEFINE_SUM(type)                                                  \
  ACCC_INLINE type accc_sum_##type(type a, type b) {                           \
    if (!__builtin_constant_p(a) || a != 0)                                    \
      __asm__("" : ACCC_HIDDEN(a), ACCC_HIDDEN(b));                            \
    return a + b;                                                              \
  }
ACCC_DEFINE_SUM(float)
ACCC_DEFINE_SUM(double)

ACCC_INLINE __UINT64_TYPE__ accc_mul_hi(__UINT64_TYPE__ a, __UINT64_TYPE__ b) {
  return (__uint128_t)a * b >> 64;
}
ACCC_INLINE __UINT64_TYPE__ accc_divide_wide(__UINT64_TYPE__ high,
                                             __UINT64_TYPE__ low,
                                             __UINT64_TYPE__ divisor) {
  return divisor ? ((__uint128_t)high << 64 | low) / divisor : 0;
}

typedef unsigned char accc_any_bool;
typedef signed char accc_any_i8 __attribute__((__may_alias__));
typedef unsigned char accc_any_u8;
typedef short accc_any_i16 __attribute__((__may_alias__));
typedef unsigned short accc_any_u16 __attribute__((__may_alias__));
typedef int accc_any_i32 __attribute__((__may_alias__));
typedef unsigned accc_any_u32 __attribute__((__may_alias__));
typedef accc_int accc_any_i64 __attribute__((__may_alias__));
typedef __UINT64_TYPE__ accc_any_u64 __attribute__((__may_alias__));
typedef float accc_any_f32 __attribute__((__may_alias__));
typedef double accc_any_f64 __attribute__((__may_alias__));
typedef accc_int accc_any_ptr __attribute__((__may_alias__));

/*===- Entry points -------------------------------------------------------===*/

/* Partial sums may overflow where the whole one does not. */
#ifdef __clang__
#define ACCC_FUSED __attribute__((__no_sanitize__("undefined")))
#define ACCC_UNFUSED ACCC_FUSED
#define ACCC_ROUND_EACH_STEP _Pragma("clang fp contract(off)")
#define ACCC_ALL_LANES __attribute__((__min_vector_width__(512)))
#else
#ifdef __OPTIMIZE__
#define ACCC_OPTIMIZE(fusing) __optimize__("O3", "no-math-errno", fusing)
#else
#define ACCC_OPTIMIZE(fusing)
#endif
#define ACCC_FUSED                                                             \
  __attribute__((__no_sanitize__("undefined"),                                 \
                 ACCC_OPTIMIZE("fp-contract=fast")))
#define ACCC_UNFUSED                                                           \
  __attribute__((__no_sanitize__("undefined"),                                 \
                 ACCC_OPTIMIZE("fp-contract=off")))
#define ACCC_ROUND_EACH_STEP
#define ACCC_ALL_LANES
#endif

#if defined(__clang__) && __clang_major__ >= 18
#define ACCC_MAY_USE_RECIPROCALS _Pragma("clang fp reciprocal(on)")
#else
#define ACCC_MAY_USE_RECIPROCALS
#endif

#define ACCC_TASK(name, rounding) rounding ACCC_INLINE void name
#define ACCC_ARGUMENT(type, index)                                             \
  ({                                                                           \
    type accc_value;                                                           \
    __builtin_memcpy(&accc_value, accc_args + index, sizeof accc_value);       \
    accc_value;                                                                \
  })
#define ACCC_ENTRY(entry, attributes, wide, call)                              \
  attributes static void entry(const accc_int *accc_args,                      \
                               accc_int accc_item) {                           \
    enum { accc_wide = wide };                                                 \
    call;                                                                      \
  }

/* With no -march, a kernel is also built for AVX2, and one that is written in
   vectors for AVX-512. The plain one is then for old machines, and `cold` makes
   it quick to compile. */
#if !defined(__x86_64__) || !defined(__SSE2__) || !defined(__OPTIMIZE__) ||    \
    defined(__AVX2__)
#ifdef __AVX512F__
#define ACCC_USUAL_ENTRIES(name, rounding, args)                               \
  ACCC_ENTRY(name##_run, rounding, 1, name args)
#else
#define ACCC_USUAL_ENTRIES(name, rounding, args)                               \
  ACCC_ENTRY(name##_run, rounding, 0, name args)
#endif
#define ACCC_AVX2_ENTRY(name) 0
#else
#define ACCC_USUAL_ENTRIES(name, rounding, args)                               \
  ACCC_ENTRY(name##_run, rounding __attribute__((__cold__)), 0, name args)     \
  ACCC_ENTRY(name##_avx2,                                                      \
             rounding __attribute__((__target__("avx2,fma,bmi,bmi2"))), 0,     \
             name args)
#define ACCC_AVX2_ENTRY(name) name##_avx2
#endif
#define ACCC_USUAL_TABLE(name) {name##_run, ACCC_AVX2_ENTRY(name), 0}

#ifdef __AVX512F__
#define ACCC_WIDE_ENTRIES(name, rounding, args)                                \
  ACCC_ENTRY(name##_run, rounding ACCC_ALL_LANES, 1, name args)
#define ACCC_WIDE_TABLE ACCC_USUAL_TABLE
#elif defined(__x86_64__) && defined(__SSE2__) && defined(__OPTIMIZE__)
#define ACCC_WIDE_ENTRIES(name, rounding, args)                                \
  ACCC_USUAL_ENTRIES(name, rounding, args)                                     \
  ACCC_ENTRY(name##_avx512,                                                    \
             rounding ACCC_ALL_LANES __attribute__((__target__(                \
                 "avx2,fma,bmi,bmi2,avx512f,avx512vl,avx512dq,avx512bw"))),    \
             1, name args)
#define ACCC_WIDE_TABLE(name) {name##_run, ACCC_AVX2_ENTRY(name), name##_avx512}
#else
#define ACCC_WIDE_ENTRIES ACCC_USUAL_ENTRIES
#define ACCC_WIDE_TABLE ACCC_USUAL_TABLE
#endif

/*===- Vectors ------------------------------------------------------------===*/

/* Before a loop of 16 iterations, which unrolling would keep from vectors. */
#ifdef __clang__
#define ACCC_ONE_VECTOR                                                        \
  _Pragma("clang loop unroll(disable) vectorize_width(16)")
#else
#define ACCC_ONE_VECTOR _Pragma("GCC unroll 1")
#endif

/* Before a loop with many ranges that may overlap. Clang would test each pair,
   and takes long to compile that. GCC gives up by itself. */
#ifdef __clang__
#define ACCC_NO_VECTORS _Pragma("clang loop vectorize(disable)")
#else
#define ACCC_NO_VECTORS
#endif

/* Each has 64 bytes. G++ would not fold a size in such a place. */
#define ACCC_VECTOR(type, lanes)                                               \
  __typeof__(type __attribute__((__vector_size__(64))))
/* Adding to 0 would lose the sign of -0.0. */
#define ACCC_SPLAT(type, lanes, value)                                         \
  ({                                                                           \
    ACCC_VECTOR(type, lanes) accc_zero = {0};                                  \
    (type)(value) - accc_zero;                                                 \
  })
#define ACCC_LOAD_VECTOR(type, lanes, place)                                   \
  ({                                                                           \
    ACCC_VECTOR(type, lanes) accc_loaded;                                      \
    __builtin_memcpy(&accc_loaded, &place, sizeof accc_loaded);                \
    accc_loaded;                                                               \
  })
#define ACCC_STORE_VECTOR(type, lanes, place, value)                           \
  do {                                                                         \
    ACCC_VECTOR(type, lanes) accc_stored = value;                              \
    __builtin_memcpy(&place, &accc_stored, sizeof accc_stored);                \
  } while (0)
/* `bits` is an integer type of the same size. */
#define ACCC_VECTOR_SELECT(type, bits, lanes, test, a, b)                      \
  ({                                                                           \
    ACCC_VECTOR(bits, lanes) accc_mask = (ACCC_VECTOR(bits, lanes))(test);     \
    (ACCC_VECTOR(type, lanes))(((ACCC_VECTOR(bits, lanes))(a) & accc_mask) |   \
                               ((ACCC_VECTOR(bits, lanes))(b) & ~accc_mask));  \
  })
#define ACCC_VECTOR_MIN(type, bits, lanes, a, b)                               \
  ({                                                                           \
    ACCC_VECTOR(type, lanes) accc_a = a, accc_b = b;                           \
    ACCC_VECTOR_SELECT(type, bits, lanes, accc_b < accc_a, accc_b, accc_a);    \
  })
#define ACCC_VECTOR_MAX(type, bits, lanes, a, b)                               \
  ({                                                                           \
    ACCC_VECTOR(type, lanes) accc_a = a, accc_b = b;                           \
    ACCC_VECTOR_SELECT(type, bits, lanes, accc_a < accc_b, accc_b, accc_a);    \
  })
/* `call` names the lanes of the vectors that follow it by ACCC_LANE. */
#define ACCC_EACH_LANE(type, lanes, call, ...)                                 \
  ({                                                                           \
    ACCC_VECTOR(type, lanes) accc_operands[] = {__VA_ARGS__}, accc_result;     \
    int accc_lane;                                                             \
    for (accc_lane = 0; accc_lane < lanes; ++accc_lane)                        \
      accc_result[accc_lane] = call;                                           \
    accc_result;                                                               \
  })
#define ACCC_LANE(operand) accc_operands[operand][accc_lane]

/*===- Atomics ------------------------------------------------------------===*/

#define ACCC_ATOMIC_READ(type, old, address)                                   \
  __atomic_load((type *)(address), &old, __ATOMIC_RELAXED)
#define ACCC_ATOMIC_UPDATE(type, old, address, value)                          \
  do {                                                                         \
    type *accc_place = (type *)(address), accc_seen, accc_new;                 \
    __atomic_load(accc_place, &accc_seen, __ATOMIC_RELAXED);                   \
    do {                                                                       \
      old = accc_seen;                                                         \
      accc_new = value;                                                        \
    } while (!__atomic_compare_exchange(accc_place, &accc_seen, &accc_new, 1,  \
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED));  \
  } while (0)

/*===- Checks -------------------------------------------------------------===*/

/* As for a device's checked kernels; see accc_miss. A miss reads zeros, and
   writes the work-item's own sink. */
#define ACCC_START_CHECKS                                                      \
  int accc_missed = 0;                                                         \
  char accc_sink[64] __attribute__((__aligned__(64)))
#define ACCC_MISS_WORD(offset) ((accc_int *)(accc_misses + offset))
#define ACCC_TELL_MISSES()                                                     \
  __atomic_fetch_or((int *)accc_misses, accc_missed, __ATOMIC_RELAXED)
#define ACCC_END_CHECKS                                                        \
  if (accc_missed)                                                             \
  ACCC_TELL_MISSES()
#define ACCC_ERROR_BRANCH()                                                    \
  (accc_missed |= ACCC_MISS_ERROR_BRANCH, ACCC_TELL_MISSES())
#define ACCC_NO_ROOM() (accc_missed |= ACCC_MISS_NO_ROOM, ACCC_TELL_MISSES())
#define ACCC_IS_CHECKED() 1

ACCC_INLINE int accc_is_inside(accc_int at, accc_int bytes, accc_int begin,
                               accc_int end) {
  return (__UINT64_TYPE__)at - begin <
         (__UINT64_TYPE__)ACCC_MAX(end - begin - bytes + 1, 0);
}
/* A row's first and end address lie once and twice `step` past its slot. */
ACCC_INLINE int accc_is_in_row(accc_int at, accc_int bytes, const char *table,
                               accc_int slot, accc_int begin, accc_int end,
                               accc_int step) {
  return accc_is_inside(slot, sizeof at, begin, end) &&
         accc_is_inside(at, bytes, *(const accc_int *)(table + slot + step),
                        *(const accc_int *)(table + slot + 2 * step));
}
#define ACCC_CONFINE(array, type, place, inside, instead)                      \
  (*({                                                                         \
    type *accc_at = (type *)&(place);                                          \
    __builtin_expect(inside, 1)                                                \
        ? accc_at                                                              \
        : (accc_missed |= accc_bit_##array, (type *)(instead));                \
  }))
#define ACCC_ZEROS accc_misses + ACCC_MISS_ZEROS_OFFSET
#define ACCC_IN_ARRAY(array, bytes, kind)                                      \
  accc_is_inside((accc_int)((__UINT64_TYPE__)accc_at - (accc_int)array),       \
                 bytes, accc_##kind##_begin_##array,                           \
                 accc_##kind##_end_##array)
#define ACCC_IN_ROW(array, bytes, slot)                                        \
  accc_is_in_row((accc_int)accc_at, bytes, (const char *)array, slot,          \
                 accc_read_begin_##array, accc_read_end_##array,               \
                 accc_write_end_##array)
#define ACCC_READ(array, type, lanes, place)                                   \
  ACCC_CONFINE(array, type, place,                                             \
               ACCC_IN_ARRAY(array, lanes * sizeof(type), read), ACCC_ZEROS)
#define ACCC_WRITE(array, type, lanes, place)                                  \
  ACCC_CONFINE(array, type, place,                                             \
               ACCC_IN_ARRAY(array, lanes * sizeof(type), write), accc_sink)
#define ACCC_READ_ROW(array, type, lanes, slot, place)                         \
  ACCC_CONFINE(array, type, place,                                             \
               ACCC_IN_ROW(array, lanes * sizeof(type), slot), ACCC_ZEROS)
#define ACCC_WRITE_ROW(array, type, lanes, slot, place)                        \
  ACCC_CONFINE(array, type, place,                                             \
               ACCC_IN_ROW(array, lanes * sizeof(type), slot), accc_sink)

ACCC_INLINE accc_int accc_index(accc_int index, accc_int count) {
  return (__UINT64_TYPE__)index < (__UINT64_TYPE__)count ? index : 0;
}
#define ACCC_INDEX accc_index
/* Only the least signed number overflows when it is divided by -1. */
#define ACCC_DIVIDE(type, a, sign, b)                                          \
  ({                                                                           \
    type accc_a = a, accc_b = b, accc_negated;                                 \
    int accc_faults =                                                          \
        accc_b == 0 || ((type) - 1 < 0 && accc_b == (type) - 1 &&              \
                        __builtin_sub_overflow(0, accc_a, &accc_negated));     \
    (type)(accc_a sign(accc_faults ? 1 : accc_b));                             \
  })
#define ACCC_DIV(type, a, b) ACCC_DIVIDE(type, a, /, b)
#define ACCC_REM(type, a, b) ACCC_DIVIDE(type, a, %, b)
#define ACCC_MAY_RUN(begin, end) ((void)(begin), (void)(end), !accc_missed)

ACCC_INLINE int accc_goes_on(unsigned steps, unsigned most, char *misses,
                             int *missed) {
  if (__builtin_expect(steps % 4096 == 0, 0))
    *missed |= __atomic_load_n((int *)misses, __ATOMIC_RELAXED) |
               (most && steps >= most ? ACCC_MISS_LONG_LOOP : 0);
  return !*missed;
}
#define ACCC_GOES_ON(steps, most)                                              \
  accc_goes_on(++steps, most, accc_misses, &accc_missed)

#define ACCC_TELL_WORK(operations)                                             \
  __atomic_add_fetch(ACCC_MISS_WORD(ACCC_MISS_WORK_OFFSET), operations,        \
                     __ATOMIC_RELAXED)
/* Now and then, a work-item adds to the total. It ends if that is past the
   budget, or if another has missed. */
#define ACCC_MIND_BUDGET(operations)                                           \
  do {                                                                         \
    if (__builtin_expect(operations > 1 << 17, 0)) {                           \
      accc_missed |= ACCC_TELL_WORK(operations) > 0 ? ACCC_MISS_BUDGET : 0;    \
      if (ACCC_TELL_MISSES() | accc_missed)                                    \
        return;                                                                \
      operations = 0;                                                          \
    }                                                                          \
  } while (0)

/*===- Links --------------------------------------------------------------===*/

/* Around a usual call, a walk would keep its numbers on the stack. GCC sees for
   itself which registers the function leaves alone. It must call no other,
   since its caller may have wider vectors than it knows of. */
#if defined(__clang__) && __clang_major__ >= 18 && defined(__x86_64__)
#define ACCC_KEEPS_REGISTERS                                                   \
  __attribute__((__preserve_all__, __no_instrument_function__,                 \
                 __no_sanitize__("thread")))
#else
#define ACCC_KEEPS_REGISTERS
#endif

/* If there is none, it leaves the address for the runtime. */
static ACCC_KEEPS_REGISTERS __attribute__((__noinline__, __cold__, __unused__))
const accc_stretch *
accc_find_link(const accc_links *table, __UINT64_TYPE__ pointer, int offset,
               int bytes, int writes, char *accc_misses, int missed) {
  __UINT64_TYPE__ address = pointer + offset;
  const accc_stretch *found = accc_stretch_of(table, address, bytes, writes);
  if (!found && !missed)
    __atomic_store_n(ACCC_MISS_WORD(ACCC_MISS_WANTED_OFFSET) +
                         (address >> 16) % ACCC_MISS_WANTED,
                     address, __ATOMIC_RELAXED);
  return found;
}

#define ACCC_HIDE_LINK(pointer) __asm__ __volatile__("" : "+r"(pointer))

/* See accc_links. A miss ends the work-item. Unless accc_on_copy, the data is
   where the pointers say, and a load need not wait for its test. */
#define ACCC_START_LINKS(table)                                                \
  const accc_window accc_usual0 = ((const accc_links *)table)->usual[0],       \
                    accc_usual1 = ((const accc_links *)table)->usual[1]
#define ACCC_LINK(table, type, lanes, writes, pointer, offset)                 \
  (*({                                                                         \
    accc_int accc_to = pointer, accc_shift = accc_usual##writes.shift;         \
    if (__builtin_expect((__UINT64_TYPE__)accc_to -                            \
                                 accc_usual##writes.begin >=                   \
                             (__UINT64_TYPE__)accc_usual##writes.bytes,        \
                         0)) {                                                 \
      const accc_stretch *accc_found = accc_find_link(                         \
          (const accc_links *)table, accc_to, offset, lanes * sizeof(type),    \
          writes, accc_misses, accc_missed);                                   \
      if (!accc_found) {                                                       \
        accc_missed |= ACCC_MISS_LINK;                                         \
        ACCC_TELL_MISSES();                                                    \
        return;                                                                \
      }                                                                        \
      accc_shift = accc_found->shift;                                          \
    }                                                                          \
    (type *)((char *)(accc_to + (accc_on_copy ? accc_shift : 0)) + offset);    \
  }))

#endif /* ACCC_TASKS_H */
