/*===- accc_host.h - Helpers for rewritten source -----------------*- C -*-===*\
|*
|* What stands in place of a directive uses these, and accc_runtime.h. Like that
|* header, this one comes before the user's text and includes no library.
|*
\*===----------------------------------------------------------------------===*/

#ifndef ACCC_HOST_H
#define ACCC_HOST_H

#pragma GCC system_header

#include <accc_runtime.h>
#include <accc_tasks.h>

/* The user's warning flags are meant for the user's code. */
#ifdef __clang__
#define ACCC_QUIET                                                             \
  _Pragma("GCC diagnostic push")                                               \
      _Pragma("clang diagnostic ignored \"-Weverything\"")
#else
#define ACCC_IGNORE(text) _Pragma(#text)
#define ACCC_NO_WARNING(flag) ACCC_IGNORE(GCC diagnostic ignored flag)
/* clang-format off */
#define ACCC_QUIET                                                             \
  _Pragma("GCC diagnostic push")                                               \
  ACCC_NO_WARNING("-Wpragmas")                                                 \
  ACCC_NO_WARNING("-Wpedantic")                                                \
  ACCC_NO_WARNING("-Wshadow")                                                  \
  ACCC_NO_WARNING("-Wvla")                                                     \
  ACCC_NO_WARNING("-Wcast-qual")                                               \
  ACCC_NO_WARNING("-Wold-style-cast")                                          \
  ACCC_NO_WARNING("-Wuseless-cast")                                            \
  ACCC_NO_WARNING("-Wzero-as-null-pointer-constant")                           \
  ACCC_NO_WARNING("-Wunused-variable")                                         \
  ACCC_NO_WARNING("-Wuninitialized")                                           \
  ACCC_NO_WARNING("-Wmaybe-uninitialized")
/* clang-format on */
#endif
#define ACCC_LOUD _Pragma("GCC diagnostic pop")

/* Around the text that a macro gave. Clang forgives these only in macros. */
#ifdef __clang__
/* clang-format off */
#define ACCC_EXPANSION                                                         \
  _Pragma("clang diagnostic push")                                             \
  _Pragma("clang diagnostic ignored \"-Wparentheses\"")                        \
  _Pragma("clang diagnostic ignored \"-Wself-assign\"")                        \
  _Pragma("clang diagnostic ignored \"-Wtautological-compare\"")               \
  _Pragma("clang diagnostic ignored \"-Wunused-value\"")
/* clang-format on */
#define ACCC_END_EXPANSION _Pragma("clang diagnostic pop")
#else
#define ACCC_EXPANSION
#define ACCC_END_EXPANSION
#endif

#ifdef __clang__
#define ACCC_VECTOR_SUM _Pragma("clang loop vectorize(enable)")
#define ACCC_MAY_NOT_VECTORIZE                                                 \
  _Pragma("clang diagnostic ignored \"-Wpass-failed\"")
#else
#define ACCC_VECTOR_SUM
#define ACCC_MAY_NOT_VECTORIZE
#endif

#ifdef __clang__
#define ACCC_UNOPTIMIZED __attribute__((__optnone__, __noinline__))
#else
#define ACCC_UNOPTIMIZED __attribute__((__optimize__("O0"), __noinline__))
#endif

/* Advances __COUNTER__, and expands to nothing. */
#define ACCC_COUNT ACCC_EXPAND_AND_DROP(__COUNTER__)
#define ACCC_EXPAND_AND_DROP(text) ACCC_DROP(text)
#define ACCC_DROP(text)

#define ACCC_ON_EXIT(function) __attribute__((__cleanup__(function)))
#define ACCC_SCOPE(name) ACCC_ON_EXIT(accc_leave) accc_scope name = {0}
#define ACCC_UNUSED __attribute__((__unused__))
#define ACCC_SHADOW(name) ACCC_UNUSED __typeof__(name) name
#define ACCC_AT_START __attribute__((__constructor__)) static void

#ifdef __cplusplus
#define ACCC_ADDRESS(object) __builtin_addressof(object)
#define ACCC_C extern "C"
/* A function that runs once the variables above it have their values. */
#define ACCC_AFTER_INITIALIZERS(name)                                          \
  static void name();                                                          \
  ACCC_UNUSED static const int name##_done = (name(), 0);                      \
  static void name()
#else
#define ACCC_ADDRESS(object) (&(object))
#define ACCC_C
#define ACCC_AFTER_INITIALIZERS(name) ACCC_AT_START name(void)
#endif

/* For ACCC_VERIFY, ahead of the host's own access to resident data. */
#define ACCC_HOST_ACCESS(address, access)                                      \
  (__builtin_expect(accc_is_verifying(), 0)                                    \
       ? accc_host_access(address, access, __FILE__, __LINE__)                 \
       : (void)0)
#define ACCC_HOST_READ(place) ACCC_HOST_ACCESS(&place, ACCC_READS)
#define ACCC_HOST_WRITE(place) ACCC_HOST_ACCESS(&place, ACCC_WRITES)
#define ACCC_HOST_PASS(pointer) ACCC_HOST_ACCESS(pointer, ACCC_PASSES)

#define ACCC_WEAK __attribute__((__weak__))
#define ACCC_EXPORTED ACCC_C __attribute__((__visibility__("default")))
#define ACCC_INTERNAL ACCC_C __attribute__((__visibility__("hidden")))

/* Defines the function `name`, which gives the address of a symbol, or 0 if the
   program has none. The symbol may be one of this file's own, and keeps its
   binding. GCC's weakref would demand one that it has chosen not to emit. */
#if defined(__clang__)
#define ACCC_GIVE_FUNCTION(name, symbol)                                       \
  static void name##_is(void) __attribute__((__weakref__(symbol)));            \
  static __inline__ accc_int name(void) { return (accc_int)name##_is; }
#define ACCC_GIVE_DATA(name, symbol)                                           \
  ACCC_C char name##_is[] __asm__(symbol) ACCC_WEAK;                           \
  static __inline__ accc_int name(void) { return (accc_int)name##_is; }
#elif defined(__x86_64__)
#define ACCC_GIVE_FUNCTION(name, symbol)                                       \
  static __inline__ accc_int name(void) {                                      \
    accc_int accc_found;                                                       \
    __asm__(".weakref accc_weak_%=, " symbol "\n"                              \
            "{movq accc_weak_%=@GOTPCREL(%%rip), %0"                           \
            "|mov %0, QWORD PTR accc_weak_%=@GOTPCREL[rip]}"                   \
            : "=r"(accc_found));                                               \
    return accc_found;                                                         \
  }
#define ACCC_GIVE_DATA ACCC_GIVE_FUNCTION
#else
#define ACCC_GIVE_FUNCTION(name, symbol)                                       \
  static __inline__ accc_int name(void) { return 0; }
#define ACCC_GIVE_DATA ACCC_GIVE_FUNCTION
#endif

/* Only a region makes objects of a class whose table the program lacks. They
   need an address that is no other class's, and get a negative one. */
#define ACCC_GIVE_VTABLE(name, symbol)                                         \
  ACCC_GIVE_DATA(name##_real, symbol)                                          \
  static __inline__ accc_int name(void) {                                      \
    static char accc_own;                                                      \
    return name##_real() ? name##_real() : -((accc_int) & accc_own << 16);     \
  }

/* Whether a function lies in the shared library that asks. */
#define ACCC_DEFINE_IS_OWN                                                     \
  ACCC_INTERNAL extern const char __ehdr_start[], _etext[];                    \
  static __inline__ int accc_is_own(accc_int code) {                           \
    return (accc_int)__ehdr_start <= code && code < (accc_int)_etext;          \
  }

#if defined(__cplusplus) && __cplusplus >= 201402L
#define ACCC_CONSTEXPR constexpr
#else
#define ACCC_CONSTEXPR __inline__
#endif

static ACCC_CONSTEXPR void accc_leave(accc_scope *scope) {
  if (scope->state)
    accc_scope_end(scope);
}

/* The room for a handler of longjmp, which ends the scope. The compiler must
   not know its length, and may put a call's arguments in its upper part. */
static __inline__ int accc_room_length(void) {
  volatile int length = 64;
  return length;
}

static __inline__ accc_scope *accc_lend_room(accc_scope *scope, void *room) {
  scope->state = room;
  return scope;
}

#define ACCC_SCOPE_WITH_ROOM(name)                                             \
  __extension__ void *name##_room[accc_room_length()];                         \
  ACCC_SCOPE(name)
#define ACCC_LEND_ROOM(name) accc_lend_room(&name, name##_room)

/* For accc_directive. The runtime compares versions, but that of accc 0.1 has
   no accc_interface, and would crash on this code. */
ACCC_C unsigned accc_interface(void) ACCC_WEAK;
/* The C library's, under names that no function of the user's has. */
ACCC_C int accc_print_to(int file, int flag, const char *format,
                         ...) __asm__("__dprintf_chk");
ACCC_C void accc_exit(int status) __asm__("exit");

static __inline__ unsigned accc_version(void) {
  if (!accc_interface) {
    accc_print_to(2, 0,
                  "accc: error: this code and its runtime library are from "
                  "different versions of accc; rebuild all objects and the "
                  "program with one version\n");
    accc_exit(1);
  }
  return ACCC_INTERFACE;
}

/* A bit for errno and one for the floating flags: what some code is to test,
   after this thread's current call or at any time. */
extern __thread int accc_watched;
extern int accc_always_watched;
__attribute__((__weak__, __visibility__("default"))) __thread int accc_watched;
__attribute__((__weak__, __visibility__("default"))) int accc_always_watched;

static __inline__ int accc_watch(int statuses) {
  int before = accc_watched;
  accc_watched |= statuses;
  return before;
}

static __inline__ int accc_is_watched(int statuses) {
  return (accc_watched | accc_always_watched) & statuses;
}

static __inline__ int accc_leave_to_host(accc_scope *scope,
                                         const accc_directive *directive) {
  static const accc_plan plan = {
      0, "Another file tests errno or the floating flags"};
  return accc_compute(scope, directive, &plan, 0);
}

#define ACCC_UNLESS_WATCHED(statuses, scope, ...)                              \
  (accc_is_watched(statuses) ? accc_leave_to_host(scope, &accc_here)           \
                             : __VA_ARGS__)
#define ACCC_WATCH_ALWAYS(statuses)                                            \
  ACCC_AT_START accc_watch_always(void) { accc_always_watched |= statuses; }

#ifdef __cplusplus
namespace {
struct accc_watcher {
  explicit accc_watcher(int statuses) : before(accc_watch(statuses)) {}
  ~accc_watcher() { accc_watched = before; }
  int before;
};
} /* namespace */
/* clang-format off */
#define ACCC_WATCH(name, statuses) (static_cast<void>(accc_watcher(statuses)),
#define ACCC_END_WATCH )
#else
static __inline__ void accc_unwatch(int *before) { accc_watched = *before; }
#define ACCC_WATCH(name, statuses)                                             \
  __extension__({                                                              \
    ACCC_UNUSED ACCC_ON_EXIT(accc_unwatch) int name = accc_watch(statuses);
#define ACCC_END_WATCH ; })
/* clang-format on */
#endif

/* A split region runs as written. While it does, the loops that it meets on
   this thread are implied regions. */
typedef struct accc_split_state {
  int is_inside;
  /* Small loops that the host has run since kernels last ran one. */
  unsigned small_runs;
} accc_split_state;
extern __thread accc_split_state accc_split;
__attribute__((__weak__,
               __visibility__("default"))) __thread accc_split_state accc_split;

static __inline__ int accc_enter_split(const accc_directive *directive) {
  int before = accc_split.is_inside;
  accc_split.is_inside = !(directive->flags & ACCC_DISABLED);
  return before;
}

static __inline__ void accc_leave_split(int *before) {
  accc_split.is_inside = *before;
}

/* Members are named only here, where the user's macros do not reach. */
static __inline__ int accc_is_in_split(void) { return accc_split.is_inside; }
#if defined(__cplusplus) && __cplusplus >= 201103L
constexpr
#endif
    static __inline__ int accc_has_state(const accc_scope *scope) {
  return scope->state != 0;
}

#define ACCC_SPLIT_REGION                                                      \
  ACCC_UNUSED ACCC_ON_EXIT(accc_leave_split)                                   \
  int accc_was_inside = accc_enter_split(&accc_here)
#define ACCC_IS_IN_SPLIT_REGION __builtin_expect(accc_is_in_split(), 0)

/* In operations. A loop with the least work takes about as long as the runtime
   needs to turn it down, and a small one would still feel that. */
enum { ACCC_LEAST_WORK = 256, ACCC_SMALL_WORK = 32000 };
/* After so many small loops in a row have stayed on the host, only one in so
   many is offered, to learn if that has changed. */
enum { ACCC_PATIENCE = 61 };

static __inline__ int accc_compute_if_large(accc_scope *scope,
                                            const accc_directive *directive,
                                            const accc_plan *plan,
                                            const accc_int *captures,
                                            double work) {
  int ran;
  if (work < ACCC_LEAST_WORK ||
      (work < ACCC_SMALL_WORK && ++accc_split.small_runs > ACCC_PATIENCE &&
       accc_split.small_runs % ACCC_PATIENCE))
    return 0;
  /* The runtime may call the program's own code, such as its allocator. */
  accc_split.is_inside = 0;
  ran = accc_compute(scope, directive, plan, captures);
  accc_split.is_inside = 1;
  if (ran)
    accc_split.small_runs = 0;
  return ran;
}

/* Between a variable and the accc_int that stands in for it. In another
   instantiation, the name may have any type. */
#define ACCC_STAND_IN_BYTES(name) (sizeof name <= 8 ? sizeof name : 0)
#define ACCC_FILL(copy, name)                                                  \
  (void)__builtin_memcpy(&copy, (const void *)ACCC_ADDRESS(name),              \
                         ACCC_STAND_IN_BYTES(name))
#define ACCC_RETURN(copy, name)                                                \
  (void)__builtin_memcpy((void *)ACCC_ADDRESS(name), &copy,                    \
                         ACCC_STAND_IN_BYTES(name))

/* An `atomic` outside compute constructs holds the program's one lock. Its
   statement may call a function that has another. */
extern char accc_atomic_lock;
extern __thread int accc_atomic_depth;
__attribute__((__weak__, __visibility__("default"))) char accc_atomic_lock;
__attribute__((__weak__,
               __visibility__("default"))) __thread int accc_atomic_depth;

static __inline__ int accc_lock(void) {
  if (accc_atomic_depth++ == 0)
    while (__atomic_test_and_set(&accc_atomic_lock, __ATOMIC_ACQUIRE))
      continue;
  return 1;
}

static __inline__ void accc_unlock(int *held) {
  accc_atomic_depth -= *held;
  if (accc_atomic_depth == 0)
    __atomic_clear(&accc_atomic_lock, __ATOMIC_RELEASE);
}

#define ACCC_ATOMIC ACCC_ON_EXIT(accc_unlock) int accc_held = accc_lock()

/* Comes before accc_use_device. Under CUDA, data that no directive has made
   present becomes so until the scope ends. `bytes` is -1 for a pointer. */
ACCC_C void accc_lend(accc_scope *scope, const accc_directive *directive,
                      const char *name, const volatile void *host,
                      accc_int bytes);

/* Whether the program has no thread but this one. */
ACCC_C int accc_is_only_thread(void);

/* The state that follows this one in erand48 and its kin, as lcong48 left it.
 */
ACCC_C long accc_jrand48(unsigned short *state) __asm__("jrand48");
static __inline__ accc_int accc_after48(unsigned short start) {
  unsigned short state[3] = {0, 0, 0};
  state[0] = start;
  accc_jrand48(state);
  return (accc_int)state[2] << 32 | (accc_int)state[1] << 16 | state[0];
}

/* The host's copy of a private range. */
static __inline__ void *accc_private(const volatile void *from,
                                     accc_int bytes) {
  void *copy = __builtin_malloc(bytes > 0 ? bytes : 1);
  if (!copy)
    __builtin_abort();
  if (from && bytes > 0)
    __builtin_memcpy(copy, (const void *)from, bytes);
  return copy;
}

static __inline__ void accc_free_private(void **copy) { __builtin_free(*copy); }

/* The identities of `max` and `min`, for the type of a number. */
#define ACCC_IS_FLOATING(x) (__builtin_classify_type(x) == 8)
#define ACCC_LEAST_BITS(x)                                                     \
  ((__typeof__(x))-1 < 0 ? ~0ULL << (sizeof(x) < 8 ? 8 * sizeof(x) - 1 : 63)   \
                         : 0)
#define ACCC_LEAST(x)                                                          \
  (ACCC_IS_FLOATING(x) ? (__typeof__(x))-__builtin_inf()                       \
                       : (__typeof__(x))ACCC_LEAST_BITS(x))
#define ACCC_GREATEST(x)                                                       \
  (ACCC_IS_FLOATING(x) ? (__typeof__(x))__builtin_inf()                        \
                       : (__typeof__(x))~ACCC_LEAST_BITS(x))

#ifdef __cplusplus
/* For the host's copy of a firstprivate array of objects. */
template <class T> void accc_assign(T &to, const T &from) { to = from; }
template <class T, __SIZE_TYPE__ N>
void accc_assign(T (&to)[N], const T (&from)[N]) {
  for (__SIZE_TYPE__ i = 0; i < N; ++i)
    accc_assign(to[i], from[i]);
}
#endif

/* A pointer that holds a device address for a while, as no name can hide it. */
typedef struct accc_swap {
  const volatile void *place;
  const volatile void *host;
} accc_swap;

static __inline__ void accc_set_pointer(const volatile void *place,
                                        const volatile void *value) {
  __builtin_memcpy((void *)place, &value, sizeof value);
}

static __inline__ void accc_swap_back(accc_swap *swap) {
  accc_set_pointer(swap->place, swap->host);
}

#if defined(__cplusplus) && __cplusplus >= 201103L
namespace {

/*===- Clause items: containers, and what differs among instantiations ----===*/

template <int N> struct accc_rank : accc_rank<N - 1> {};
template <> struct accc_rank<0> {};

template <class T>
auto accc_first(T &item, accc_rank<3>) -> decltype(&*item.data()) {
  return item.data();
}
template <class T>
auto accc_first(T &item, accc_rank<2>) -> decltype(&*item.get()) {
  return item.get();
}
template <class T>
auto accc_first(T &item, accc_rank<1>) -> decltype(&item[0]) {
  return &item[0];
}
template <class T> T *accc_first(T &item, accc_rank<0>) {
  return ACCC_ADDRESS(item);
}
template <class T>
auto accc_first(T &&item) -> decltype(accc_first(item, accc_rank<3>())) {
  return accc_first(item, accc_rank<3>());
}

template <class T, __SIZE_TYPE__ N>
accc_int accc_bytes(T (&item)[N], accc_rank<4>) {
  return sizeof item;
}
template <class T>
auto accc_bytes(T &item, accc_rank<3>)
    -> decltype(accc_int(item.size() * sizeof item[0])) {
  return item.size() * sizeof item[0];
}
template <class T>
auto accc_bytes(T &item, accc_rank<2>) -> decltype(accc_int(sizeof item[0])) {
  return -1;
}
template <class T>
auto accc_bytes(T &item, accc_rank<1>) -> decltype(accc_int(!item.get())) {
  return -1;
}
template <class T> accc_int accc_bytes(T &item, accc_rank<0>) {
  return sizeof item;
}
template <class T> accc_int accc_bytes(T &&item) {
  return accc_bytes(item, accc_rank<4>());
}

/* Only a scalar is firstprivate by default. Anything else is bound instead. */
template <class T, class Reference, bool = __is_class(T) || __is_union(T)>
struct accc_copy_if_scalar {
  typedef T type;
};
template <class T, class Reference>
struct accc_copy_if_scalar<T, Reference, true> {
  typedef Reference type;
};
template <class T, __SIZE_TYPE__ N, class Reference>
struct accc_copy_if_scalar<T[N], Reference, false> {
  typedef Reference type;
};
template <class T, class Reference>
struct accc_copy_if_scalar<T &&, Reference, false> {
  typedef Reference type;
};

/* Stands for acc_on_device in what was the condition of an `if constexpr`. */
template <class Type> constexpr int accc_runs_on(Type type) {
  return type == Type::acc_device_host;
}

} /* namespace */

#include <accc_instances.h>
#endif

#endif /* ACCC_HOST_H */
