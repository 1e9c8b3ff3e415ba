#include <stdint.h>
#include <stdio.h>

input private uint8_t k[3];

int main(void) {
    uint8_t S[16];
    for (int i = 0; i < 16; i++)
        S[i] = i;
    uint8_t j = 0;
    for (int i = 0; i < 16; i++) {
        j = (j + S[i] + k[i % 3]) % 16;
        uint8_t t = S[i];
        S[i] = S[j];
        S[j] = t;
    }
    for (int i = 0; i < 16; i++)
        printf("%x", S[i]);
}
