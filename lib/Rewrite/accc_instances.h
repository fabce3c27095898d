/*===- accc_instances.h - Telling instantiations apart ----------*- C++ -*-===*\
|*
|* A directive in a template lists the template's arguments as its key. The end
|* of the file matches that key against a pattern for each instantiation. A type
|* that has no name there, such as a lambda's, is known by where it was made.
|* This is part of accc_host.h.
|*
\*===----------------------------------------------------------------------===*/

#ifndef ACCC_INSTANCES_H
#define ACCC_INSTANCES_H

#pragma GCC system_header

namespace {

template <class...> struct accc_key;
template <long long> struct accc_value;

struct accc_any;
template <class...> struct accc_with_arguments;
template <class> struct accc_const;
template <class> struct accc_pointer;
template <class> struct accc_lvalue;
template <class> struct accc_rvalue;
template <long Place, int Instance> struct accc_made_at;

/* Defined at the end of the file. */
template <class Key> bool accc_is_instance(int instance);

template <class T> struct accc_origin {
  static long place;
  static bool (*is_instance)(int);
};
template <class T> long accc_origin<T>::place = -1;
template <class T> bool (*accc_origin<T>::is_instance)(int);

/* Defined at the end of the file: the address of a function that a lambda of
   the type T is called through, if `wanted` is the number of one. */
template <class T, long Place> accc_int accc_address_in(int wanted);

struct accc_marked {
  accc_int (*address_in)(int);
  const accc_marked *next;
};
ACCC_UNUSED const accc_marked *accc_all_marked;

inline accc_int accc_closure_address(int wanted) {
  for (const accc_marked *each = accc_all_marked; each; each = each->next)
    if (accc_int address = each->address_in(wanted))
      return address;
  return 0;
}

/* These take an address only where that is valid. */
template <bool IsWanted, class T> struct accc_plain_lambda {
  static accc_int address() { return 0; }
};
template <class T> struct accc_plain_lambda<true, T> {
  static accc_int address() {
    char stateless = 0;
    return (accc_int) + reinterpret_cast<T &>(stateless);
  }
};

template <bool IsWanted, class Function, class T> struct accc_fits {
  static const bool value = false;
};
template <class Function, class T> struct accc_fits<true, Function, T> {
  static const bool value = __is_constructible(Function, T &);
};
template <bool Fits, class Handler> struct accc_held_lambda {
  static accc_int _M_invoke() { return 0; }
  static accc_int _M_manager() { return 0; }
};
template <class Handler> struct accc_held_lambda<true, Handler> {
  static accc_int _M_invoke() { return (accc_int)&Handler::_M_invoke; }
  static accc_int _M_manager() { return (accc_int)&Handler::_M_manager; }
};

/* Runs before the constructors of the program, which may hold regions. */
template <class T, long Place, class Key>
__attribute__((__constructor__(101), __used__)) void accc_record_origin() {
  static accc_marked own = {accc_address_in<T, Place>, 0};
  own.next = accc_all_marked;
  accc_all_marked = &own;
  accc_origin<T>::place = Place;
  accc_origin<T>::is_instance = accc_is_instance<Key>;
}

template <long Place, class Key, class T> constexpr bool accc_mark_class() {
  return (void)&accc_record_origin<T, Place, Key>, true;
}

/* `false ? accc_mark<...>() : lambda` learns the lambda's type, and yields that
   very object: a function that took the lambda would have to move it. */
template <long Place, class Key> struct accc_mark {
  template <class T> operator T() const {
    accc_mark_class<Place, Key, T>();
    __builtin_unreachable();
  }
};

template <bool Value> struct accc_verdict {
  static bool holds() { return Value; }
};
template <class T, class Pattern> struct accc_match : accc_verdict<false> {};
template <class T> struct accc_match<T, T> : accc_verdict<true> {};
template <class T> struct accc_match<T, accc_any> : accc_verdict<true> {};
template <class T, class P>
struct accc_match<const T, accc_const<P>> : accc_match<T, P> {};
template <class T, class P>
struct accc_match<T *, accc_pointer<P>> : accc_match<T, P> {};
template <class T, class P>
struct accc_match<T &, accc_lvalue<P>> : accc_match<T, P> {};
template <class T, class P>
struct accc_match<T &&, accc_rvalue<P>> : accc_match<T, P> {};

template <class T, long Place, int Instance>
struct accc_match<T, accc_made_at<Place, Instance>> {
  static bool holds() {
    return accc_origin<T>::place == Place &&
           accc_origin<T>::is_instance(Instance);
  }
};

template <class Key, class Patterns>
struct accc_match_all : accc_verdict<false> {};
template <>
struct accc_match_all<accc_key<>, accc_key<>> : accc_verdict<true> {};
template <class T, class... Ts, class P, class... Ps>
struct accc_match_all<accc_key<T, Ts...>, accc_key<P, Ps...>> {
  static bool holds() {
    return accc_match<T, P>::holds() &&
           accc_match_all<accc_key<Ts...>, accc_key<Ps...>>::holds();
  }
};
template <template <class...> class Template, class... Ts, class... Ps>
struct accc_match<Template<Ts...>, accc_with_arguments<Ps...>>
    : accc_match_all<accc_key<Ts...>, accc_key<Ps...>> {};

} /* namespace */

#endif /* ACCC_INSTANCES_H */
