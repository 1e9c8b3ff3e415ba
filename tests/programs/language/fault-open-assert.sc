#include <assert.h>

input open int weights[];

int main(void) {
    assert(countof(weights) >= 2);
    assert(countof(weights) % 2 == 0);  // fault
    return 0;
}
