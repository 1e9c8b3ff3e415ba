#include <stdio.h>

input private unsigned j;

int main(void) {
    int m[2][2] = {{1, 2}, {3, 4}};
    printf("%d\n", m[0][j]); // fault
    return 0;
}
