// A private index chooses a row.
#include <stdio.h>
#include <string.h>
input private int k;
const char names[][4] = {"ann", "bob", "cy"};
int main(void) {
    char name[4];
    memcpy(name, names[k], 4);
    puts(name);
}
