// Of several faults, the first is reported, although the later one is open.
#include <assert.h>

input private signed char age;
input open int zero;

int main(void) {
    assert(age >= 0);  // fault
    return 1 / zero;
}
