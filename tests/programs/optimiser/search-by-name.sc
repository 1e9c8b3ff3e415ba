// The end of the wanted name is found once, although a private test decides each pass.
// needs: assume-other-arm
#include <stdio.h>
#include <string.h>

input private char names[][4], wanted[4];

int main(void) {
    int i = 0;
    while (i < countof(names) && strcmp(names[i], wanted) != 0) i++;
    printf("%d\n", i);
}
