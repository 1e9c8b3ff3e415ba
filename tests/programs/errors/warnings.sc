// A program with warnings still runs.
#include <stdio.h>

#warning the table is provisional  // warning: warning-directive

#define SIZE 3
#define SIZE 3
#define SIZE 4  // warning: macro-redefined

int main(void) {
    const int table[SIZE] = {5, 6, 7, 8};
    int *first = table;                // warning: discards-const
    printf("%d\n", sizeof table);      // warning: format-mismatch
    printf("%d\n", *first, table[1]);  // warning: format-mismatch
    return 0;
}
