// One G for the comparison. Of 8 characters, 7 are tested for zero and 7 are gated.
// g-calls: 22
#include <stdio.h>

input private char text[8];
input private int score;

int main(void) { printf("%s %d\n", text, score > 50); }
