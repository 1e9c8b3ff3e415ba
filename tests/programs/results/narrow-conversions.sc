// A value leaves with only the bits that its conversion prints, and that takes no G.
// g-calls: 0
#include <stdint.h>
#include <stdio.h>

input private int secret;
input private long wide;
input open int fee;

int main(void) {
    printf("%c %hhd %hu\n", secret, secret, secret);  // sends: [65] [65] [17217]
    putchar(secret + 1);                              // sends: [66]
    printf("%hhu %hd\n", secret & 15, (uint8_t)(secret + 1));  // sends: [1] [66]
    printf("%hhx %hhx\n", secret & 0xfff, (int16_t)secret);    // sends: [65] [65]
    printf("%c %hd\n", fee, fee);                              // sends: 66 322
    printf("%hhd\n", (private int)fee);                        // sends: [66]
    // sends: [7]
    printf("%d\n", wide);  // warning: format-mismatch
    printf("unused\n", secret, fee);  // warning: format-mismatch
}
