// A program's own function comes before the library's.
#include <stdio.h>
#include <string.h>
static int isdigit(char c) { return c == 'x'; }
static int strtok(int n) { return n + 1; }
int main(void) { printf("%d %d\n", isdigit('x'), strtok(1)); }
