// Whatever a private offset decides is private.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

input private int secret;
input private char text[4];
open int table[4];
int a[4], m[2][2], counter;

static void advance(void) { counter++; }

int main(void) {
    int *p = a + secret, *row = m[secret], *maybe = secret ? a : NULL;
    open int read = *p; // error: leak-assign
    open long place = p - a; // error: leak-assign
    if (row == m[0]) puts("first"); // error: leak-branch
    if (maybe) puts("some"); // error: leak-branch
    open char initial = *(secret ? "yes" : "no"); // error: leak-assign
    int *cell = &table[secret];
    *cell = 1; // error: leak-assign
    for (int *q = a; q != p; q++) {} // error: leak-loop
    if (strcmp(text, "abc")) puts("other"); // error: leak-branch
    open int upper = toupper(text[0]); // error: leak-assign
    open char shown[4];
    strcpy(shown, text); // error: leak-assign
    for (counter = 0; counter < 4 && text[0]; advance()) {} // error: leak-loop
}
