#include <stdlib.h>

input private int count;

int main(void) {
    if (count > 9) abort();
    if (count < 0) abort();  // fault
    return 0;
}
