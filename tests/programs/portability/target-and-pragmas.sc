#include <stdio.h>

#define TEXT(x) #x
#define PRAGMA(x) _Pragma(TEXT(x))
#define SAME(x) x
#define SIZE 1
#pragma push_macro("SIZE")
#undef SIZE
#define SIZE 2
PRAGMA(push_macro("SIZE")) PRAGMA(push_macro("UNSET"))
#undef SIZE
#define UNSET
SAME(_Pragma("pop_macro(\"SIZE\")")) _Pragma("pop_macro(\"UNSET\")")
enum { INNER = SIZE };
#pragma pop_macro("SIZE")

int main(void) {
#if defined __LP64__ && defined __x86_64__ && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && \
    __BYTE_ORDER__ != __ORDER_BIG_ENDIAN__ && !defined UNSET
    printf("%d %d %zu %ld\n", __SIZEOF_POINTER__, __CHAR_BIT__, sizeof(__SIZE_TYPE__), __LONG_MAX__);
#endif
    printf("%d %d %d %d\n", INNER, SIZE, __COUNTER__, __COUNTER__);
#define START 500
#line START "other.c"
    printf("%s:%d\n", __FILE__, __LINE__);
# 7
    printf("%s:%d\n", __FILE__, __LINE__);
    return 0;
}
