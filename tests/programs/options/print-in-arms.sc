#include <stdio.h>

// flags: --private-output
input private int count, total;

static void show(const char *word, int open_value) {
    printf("%.2s %d\n", word, open_value);  // sends: [0] 2 [0] [0] [0]
}

int main(void) {
    if (count >= 10) show("many", 7);
    if (count >= 10) printf("sum %d\n", total);  // sends: [0] [0]
    else printf("suppressed\n");  // sends: [1]
}  // sends: 0
