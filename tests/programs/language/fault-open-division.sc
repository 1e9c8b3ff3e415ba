// Output from before a fault is withheld.
#include <stdio.h>

input open int people;

int main(void) {
    puts("sharing");
    printf("%d\n", 100 / people);  // fault
    return 0;
}
