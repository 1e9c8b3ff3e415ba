// A sum goes from loop to loop, and into a sum of sums, without being reduced.
// g-calls: 0
#include <stdint.h>
#include <stdio.h>

input private uint32_t list[];

int main(void) {
    uint32_t sum = 0, total = 0;
    for (size_t i = 0; i < countof(list); i++) sum += list[i];
    for (size_t i = 0; i < countof(list); i++) sum -= 3 * list[i];
    for (size_t i = 0; i < countof(list); i++) sum += list[i] << 4;
    for (size_t i = 0; i < countof(list); i++) sum += 7;
    for (size_t i = 0; i < countof(list); i++) total += sum;
    printf("%u %u\n", sum, total);
}
