#include <stdio.h>

int main(void) {
    char text[] = "hello\n";
    printf(text);          // error: bad-format
    printf("%p\n", text);  // error: bad-format
    printf("%d %d\n", 1);  // error: bad-format
    printf("100%");        // error: bad-format
    return 0;
}
