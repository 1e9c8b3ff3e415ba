// To find the end of a private string would take G, which this program does without. The end of an
// open string is free to find.
// g-calls: 0
#include <stdio.h>

input private char secret[4];
input open char name[4];

int main(void) {
    puts(secret);  // sends: 4 [97] [0] [98] [0]
    puts(name);    // sends: 4 99 0 0 0

    private char kept[4] = "e\0f";
    puts(kept);  // sends: 4 [101] [0] [0] [0]
}
