// flags: --strict
#include <secure.h>
#include <stdio.h>

input private int secret;
input open int mode;

int main(void) {
    int x = secret > 0 ? 1 : 2;
    x += secret > 1 && secret < 9;
    x += G(secret, 4);
    if (mode) x++;
    if (secret > 2) x++; // error: private-branch
    if (secret > 2 && secret < 5) x++; // error: private-branch
    switch (secret) { // error: private-branch
    case 1: x++; break;
    case 2: x--; break;
    }
    for (int i = 0; i < 4 && x > 0; i++) x--; // error: private-branch
    while (x > 0) bound(4) x--; // error: private-branch
    printf("%d\n", x);
    return 0;
}
