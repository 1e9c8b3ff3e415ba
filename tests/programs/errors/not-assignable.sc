#include <string.h>

int main(void) {
    const int limit = 3;
    const int table[2] = {1, 2};
    int a[2], b[2];
    const int *view = a;
    limit++;                         // error: not-assignable
    *view = 1;                       // error: not-assignable
    a = b;                           // error: not-assignable
    a[0] + 1 = 2;                    // error: not-assignable
    view = &5;                       // error: not-assignable
    memset(table, 0, sizeof table);  // error: not-assignable
    return 0;
}
