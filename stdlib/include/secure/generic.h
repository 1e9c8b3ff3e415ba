/* Part of <secure.h>: what its macros need to work on any type. A name that ends in an underscore,
 * or starts with two, is not for programs. */
#ifndef SECURE_GENERIC_H_INCLUDED
#define SECURE_GENERIC_H_INCLUDED

/* TYPE_ is the type of an expression, without qualifiers. ARRAY_KIND_ is 2 for an array of plain
 * `char`, 1 for another array and 0 for the rest. CHOOSE_ picks an expression by a constant.
 * COPY_ assigns, also to an array. ZERO_ clears a new array, as secure C does by itself. */
#ifdef __SECC__
#define SECURE_TYPE_(x) __secc_typeof(x)
#define SECURE_ARRAY_KIND_(x) __secc_array_kind(x)
#define SECURE_CHOOSE_ __secc_choose
#define SECURE_COPY_(to, from) \
  __secc_choose(__secc_array_kind(to), memcpy(to, from, sizeof(to)), (to) = (from))
#define SECURE_ZERO_(array) (void)0
#define SECURE_REQUIRE_(condition, message) ((condition) ? (void)0 : __secc_fault(message))
#else
#define SECURE_DECAYED_(x) __typeof__(((void)0, (x)))
#define SECURE_IS_ARRAY_(x) (!__builtin_types_compatible_p(__typeof__(x), SECURE_DECAYED_(x)))
#define SECURE_TYPE_(x) \
  __typeof__(__builtin_choose_expr(SECURE_IS_ARRAY_(x), (x), ((void)0, (x))))
#define SECURE_ARRAY_KIND_(x) \
  (SECURE_IS_ARRAY_(x) * _Generic((x), char*: 2, const char*: 2, default: 1))
#define SECURE_CHOOSE_ __builtin_choose_expr
#define SECURE_COPY_(to, from)                                                             \
  __builtin_memmove((void*)&(to),                                                          \
                    SECURE_CHOOSE_(SECURE_IS_ARRAY_(to), (from),                           \
                                   ((SECURE_DECAYED_(to)[1]){                              \
                                       SECURE_CHOOSE_(SECURE_IS_ARRAY_(to), 0, (from))})), \
                    sizeof(to))
#define SECURE_ZERO_(array) __builtin_memset(array, 0, sizeof(array))
#define SECURE_REQUIRE_(condition, message) ((condition) ? (void)0 : __builtin_abort())
#endif

/* Declares an array of n zeros, for any n from 0. */
#define SECURE_ARRAY_(type, name, n) \
  type name[(n) + 1];                \
  SECURE_ZERO_(name)

/* These two work on numbers and structs. They choose among local copies, so that each number takes
 * one G call, and all share one sign test. */
#define SECURE_SWAP_IF_(condition, a, b)                                        \
  do {                                                                          \
    SECURE_TYPE_(a) secure_a = (a), secure_b = (b), secure_old = secure_a;      \
    (condition) ? (void)(secure_a = secure_b, secure_b = secure_old) : (void)0; \
    (a) = secure_a;                                                             \
    (b) = secure_b;                                                             \
  } while (0)

#define SECURE_KEEP_OR_TAKE_(keeps, a, b)            \
  do {                                               \
    SECURE_TYPE_(a) secure_a = (a), secure_b = (b);  \
    (keeps) ? (void)0 : (void)(secure_a = secure_b); \
    (a) = secure_a;                                  \
  } while (0)

/* Repeats the next statement for each comparator secure_i < secure_j of Batcher's odd-even merge
 * network: sorted runs are merged in pairs, by comparing across ever smaller gaps. */
#define SECURE_EACH_PAIR_(n)                                                                  \
  for (size_t secure_run = 1; secure_run < (size_t)(n); secure_run *= 2)                      \
    for (size_t secure_gap = secure_run; secure_gap > 0; secure_gap /= 2)                     \
      for (size_t secure_pair = 0; secure_pair < (size_t)(n); secure_pair += 2 * secure_run)  \
        for (size_t secure_from = secure_gap == secure_run ? 0 : secure_gap;                  \
             secure_from + secure_gap < 2 * secure_run; secure_from += 2 * secure_gap)        \
          for (size_t secure_i = secure_pair + secure_from, secure_j = secure_i + secure_gap, \
                      secure_end = secure_j;                                                  \
               secure_i < secure_end && secure_j < (size_t)(n); secure_i++, secure_j++)

/* Runs a statement, which joins element secure_i - secure_gap into element secure_i, so that each
 * ends as the join of all up to it. This is Brent and Kung's network: up a tree of runs, and down
 * it again. */
#define SECURE_SCAN_(n, ...)                                             \
  do {                                                                   \
    size_t secure_gap = 1;                                               \
    for (; secure_gap < (size_t)(n); secure_gap *= 2)                    \
      for (size_t secure_i = 2 * secure_gap - 1; secure_i < (size_t)(n); \
           secure_i += 2 * secure_gap) {                                 \
        __VA_ARGS__;                                                     \
      }                                                                  \
    for (secure_gap /= 2; secure_gap > 0; secure_gap /= 2)               \
      for (size_t secure_i = 3 * secure_gap - 1; secure_i < (size_t)(n); \
           secure_i += 2 * secure_gap) {                                 \
        __VA_ARGS__;                                                     \
      }                                                                  \
  } while (0)

#define SECURE_EACH_(n) for (size_t secure_i = 0; secure_i < (n); secure_i++)

#endif
