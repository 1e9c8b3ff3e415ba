// flags: --strict
#include <stdio.h>
#include <string.h>

input private int secret;
input private char text[4];
int a[4], m[2][2];
const char *names[] = {"ann", "bo"};

int main(void) {
    int *p = a + secret; // error: leak-address
    int *q = &a[secret]; // error: leak-address
    int *row = m[secret]; // error: leak-address
    int *r = secret ? a : a + 1; // error: leak-address
    puts(secret ? "yes" : "no"); // error: leak-address
    puts(names[secret]); // error: leak-address
    char *comma = strchr(text, ','); // error: leak-address
    char copy[9] = "";
    printf("%d %d %d %d %s\n", *p, *q, *row, *r, strcat(strcpy(copy, text), text));
}
