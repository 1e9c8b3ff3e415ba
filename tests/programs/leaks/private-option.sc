#include <stdio.h>

// flags: --private=data
int data[2];

int main(void) {
    data[0] = 1;
    if (data[0]) puts("set");  // error: leak-branch
    while (data[1]) data[1]--;  // error: leak-loop
}
