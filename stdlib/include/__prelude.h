/* The functions of <ctype.h>, <stdlib.h> and <string.h> that are not built in. The compiler puts
 * this before a source that names one, and takes an `f` that it does not define as `__secc_f`.
 *
 * The characters may be private, so each loop also ends with its array: `__secc_reach(p)` is open,
 * and no less than the number of elements from `p` on. */

static int __secc_isdigit(int c) { return c >= '0' && c <= '9'; }
static int __secc_islower(int c) { return c >= 'a' && c <= 'z'; }
static int __secc_isupper(int c) { return c >= 'A' && c <= 'Z'; }
static int __secc_isalpha(int c) { return __secc_islower(c) || __secc_isupper(c); }
static int __secc_isalnum(int c) { return __secc_isalpha(c) || __secc_isdigit(c); }
static int __secc_isascii(int c) { return c >= 0 && c <= 127; }
static int __secc_isblank(int c) { return c == ' ' || c == '\t'; }
static int __secc_iscntrl(int c) { return (c >= 0 && c < ' ') || c == 127; }
static int __secc_isgraph(int c) { return c > ' ' && c <= '~'; }
static int __secc_isprint(int c) { return c >= ' ' && c <= '~'; }
static int __secc_ispunct(int c) { return __secc_isgraph(c) && !__secc_isalnum(c); }
static int __secc_isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static int __secc_isxdigit(int c) {
  return __secc_isdigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}
static int __secc_tolower(int c) { return c + __secc_isupper(c) * ('a' - 'A'); }
static int __secc_toupper(int c) { return c - __secc_islower(c) * ('a' - 'A'); }

static int __secc_abs(int x) { return x < 0 ? -x : x; }
static long __secc_labs(long x) { return x < 0 ? -x : x; }
static long __secc_llabs(long x) { return __secc_labs(x); }

static unsigned long __secc_strlen(const char *s) {
  long length = 0;
  for (long i = 0; i < __secc_reach(s); i++, length++)
    if (!s[i]) return length;
  __secc_fault("`strlen` found no terminating zero in the array");
  return length;
}

static unsigned long __secc_strnlen(const char *s, unsigned long n) {
  for (long i = 0; i < __secc_reach(s); i++)
    if (i >= n || !s[i]) return i;
  if (n > __secc_reach(s)) __secc_fault("`strnlen` found no terminating zero in the array");
  return n;
}

static int __secc_strcmp(const char *a, const char *b) {
  for (long i = 0; i < __secc_reach(a) && i < __secc_reach(b); i++) {
    int order = (unsigned char)a[i] - (unsigned char)b[i];
    if (order || !b[i]) return order;
  }
  __secc_fault("`strcmp` found no terminating zero in the array");
}

static int __secc_strcoll(const char *a, const char *b) { return __secc_strcmp(a, b); }

static int __secc_compare(const char *a, const char *b, unsigned long n, _Bool folds) {
  long i = 0;
  for (; i < __secc_reach(a) && i < __secc_reach(b); i++) {
    if (i >= n) return 0;
    int x = (unsigned char)a[i], y = (unsigned char)b[i];
    if (folds) {
      x += (x >= 'A' && x <= 'Z') * ('a' - 'A');
      y += (y >= 'A' && y <= 'Z') * ('a' - 'A');
    }
    if (x != y || !y) return x - y;
  }
  if (i < n) __secc_fault("a comparison of strings found no terminating zero in the array");
  return 0;
}

static int __secc_strncmp(const char *a, const char *b, unsigned long n) {
  return __secc_compare(a, b, n, 0);
}

/* The compiler calls `f_differs` where only the truth of `f` is used.
 *
 * Seven differences of characters are the digits of one `word`. Those past the end of `b` add no
 * more than `slack` to it, and any other that is not 0 outweighs them. So a word takes two G calls,
 * and all else depends on `b` alone. */
static _Bool __secc_strncmp_differs(const char *a, const char *b, unsigned long n) {
  long word = 0, slack = 0, ends = 0, unequal = 0;
  if (__secc_reach(a) && __secc_reach(b)) { /* Behind this test, a row has a constant length. */
    for (long i = 0, full = 7;; i++) {
      if (i >= __secc_reach(a) || i >= __secc_reach(b)) break;
      if (__secc_if_open(i >= n) || __secc_if_open(ends > 0) || __secc_if_open(word != 0)) break;
      if (i == full) {
        unequal += (word > slack) + (word < -slack);
        word = slack = 0;
        full += 7;
      }
      word *= 512;
      slack = slack * 512 + (ends + (i >= n) > 0) * 255;
      if (i < __secc_room(a) && i < __secc_room(b)) {
        word += a[i] - b[i];
        ends += !b[i];
      }
    }
    unequal += (word > slack) + (word < -slack);
  }
  if ((n > __secc_room(a) || n > __secc_room(b)) && unequal + ends <= 0)
    __secc_fault("a comparison of strings found no terminating zero in the array");
  return unequal > 0;
}

static _Bool __secc_strcmp_differs(const char *a, const char *b) {
  return __secc_strncmp_differs(a, b, -1);
}

static int __secc_strncasecmp(const char *a, const char *b, unsigned long n) {
  return __secc_compare(a, b, n, 1);
}

static int __secc_strcasecmp(const char *a, const char *b) {
  return __secc_compare(a, b, -1, 1);
}

static char *__secc_strcpy(char *to, const char *from) {
  for (long i = 0; i < __secc_reach(to) && i < __secc_reach(from); i++) {
    char c = from[i];
    to[i] = c;
    if (!c) return to;
  }
  __secc_fault("`strcpy` goes past the end of an array");
  return to;
}

static char *__secc_strncpy(char *to, const char *from, unsigned long n) {
  char c = 1;
  for (long i = 0; i < __secc_reach(to) && i < n; i++) {
    if (c) c = from[i];
    to[i] = c;
  }
  if (n > __secc_reach(to)) __secc_fault("`strncpy` goes past the end of the array");
  return to;
}

static char *__secc_strncat(char *to, const char *from, unsigned long n) {
  long end = __secc_strnlen(to, -1);
  for (long i = 0; i < __secc_reach(to) && i <= __secc_reach(from); i++) {
    char c = i < n ? from[i] : 0;
    to[end + i] = c;
    if (!c) return to;
  }
  __secc_fault("appending goes past the end of the array");
  return to;
}

static char *__secc_strcat(char *to, const char *from) {
  return __secc_strncat(to, from, -1);
}

static char *__secc_strchr(const char *s, int c) {
  for (long i = 0; i < __secc_reach(s); i++) {
    if (s[i] == (char)c) return (char *)s + i;
    if (!s[i]) return 0;
  }
  __secc_fault("`strchr` found no terminating zero in the array");
}

static char *__secc_strrchr(const char *s, int c) {
  const char *last = 0;
  for (long i = 0; i < __secc_reach(s); i++) {
    if (s[i] == (char)c) last = s + i;
    if (!s[i]) return (char *)last;
  }
  __secc_fault("`strrchr` found no terminating zero in the array");
}

/* Whether `s` begins with `part`. */
static _Bool __secc_begins(const char *s, const char *part) {
  for (long i = 0; i < __secc_reach(part); i++) {
    if (!part[i]) return 1;
    if (s[i] != part[i]) return 0;
  }
  __secc_fault("`strstr` found no terminating zero in the array");
}

static char *__secc_strstr(const char *s, const char *part) {
  for (long i = 0; i < __secc_reach(s); i++) {
    if (__secc_begins(s + i, part)) return (char *)s + i;
    if (!s[i]) return 0;
  }
  __secc_fault("`strstr` found no terminating zero in the array");
}

static _Bool __secc_holds(const char *set, char c) {
  for (long i = 0; i < __secc_reach(set); i++) {
    if (!set[i]) return 0;
    if (set[i] == c) return 1;
  }
  __secc_fault("a set of characters has no terminating zero");
}

/* How many characters at the start of `s` are in `set`, or are not. */
static unsigned long __secc_span(const char *s, const char *set, _Bool inside) {
  for (long i = 0; i < __secc_reach(s); i++)
    if (!s[i] || __secc_holds(set, s[i]) != inside) return i;
  __secc_fault("a search of a string found no terminating zero in the array");
}

static unsigned long __secc_strspn(const char *s, const char *set) {
  return __secc_span(s, set, 1);
}

static unsigned long __secc_strcspn(const char *s, const char *set) {
  return __secc_span(s, set, 0);
}

static char *__secc_strpbrk(const char *s, const char *set) {
  s += __secc_span(s, set, 0);
  return *s ? (char *)s : 0;
}

static char *__secc_strtok(char *s, const char *set) {
  static char *rest;
  if (!s) s = rest;
  rest = s += __secc_span(s, set, 1);
  if (!*s) return 0;
  rest += __secc_span(s, set, 0);
  if (*rest) *rest++ = 0;
  return s;
}

static void *__secc_memchr(const void *bytes, int c, unsigned long n) {
  const char *s = bytes;
  for (long i = 0; i < __secc_reach(s) && i < n; i++)
    if (s[i] == (char)c) return (char *)s + i;
  if (n > __secc_reach(s)) __secc_fault("`memchr` goes past the end of the array");
  return 0;
}

static char *__secc_strdup(const char *s) {
  char *copy = __secc_malloc(__secc_reach(s));
  return copy ? __secc_strcpy(copy, s) : 0;
}

static char *__secc_strndup(const char *s, unsigned long n) {
  char *copy = __secc_malloc(__secc_reach(s) + 1);
  return copy ? __secc_strncat(copy, s, n) : 0;
}

static void __secc_bzero(void *object, unsigned long n) { memset(object, 0, n); }
static void __secc_explicit_bzero(void *object, unsigned long n) { memset(object, 0, n); }

/* The compiler puts the body of `__secc_sort_network` in the place of each `qsort`. There, this
 * compares two elements, and exchanges them if they are out of order. */
static void __secc_order(long low, long high) {}

/* Batcher's odd-even merge network: which pairs it orders depends on the count alone. Sorted runs
 * are merged in pairs, by comparing across ever smaller gaps. */
static void __secc_sort_network(long count) {
  for (long run = 1; run < count; run += run)
    for (long gap = run; gap > 0; gap = (unsigned long)gap >> 1) {
      long two_runs = run + run, two_gaps = gap + gap, skipped = gap == run ? 0 : gap;
      for (long start = 0; start < count; start += two_runs) {
        long end = (start + two_runs < count ? start + two_runs : count) - gap;
        for (long group = start + skipped; group < end; group += two_gaps) {
          long stop = group + gap < end ? group + gap : end;
          for (long at = group; at < stop; at++) __secc_order(at, at + gap);
        }
      }
    }
}
