#include <assert.h>

_Static_assert(sizeof(int) == 4, "holds");
_Static_assert(sizeof(long) == 4, "long has 32 bits");  // error: static-assert

int main(void) {
    static_assert((char)200 > 0, "char is unsigned");  // error: static-assert
    return 0;
}
