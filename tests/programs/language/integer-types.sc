// Sizes, limits, literals, promotions and conversions, on values that are open at run time.
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

input open long long wide;
input open int minus_one;

#define SHOW_AS(type) printf(#type " %zu %lld\n", sizeof(type), (long long)(type)wide)

int main(void) {
    SHOW_AS(bool);
    SHOW_AS(char);
    SHOW_AS(signed char);
    SHOW_AS(unsigned char);
    SHOW_AS(short int);
    SHOW_AS(unsigned short);
    SHOW_AS(signed);
    SHOW_AS(unsigned);
    SHOW_AS(long);
    SHOW_AS(long unsigned long int);
    SHOW_AS(int_least16_t);
    SHOW_AS(uint_fast8_t);
    SHOW_AS(int_fast16_t);
    SHOW_AS(intmax_t);
    SHOW_AS(size_t);
    SHOW_AS(ptrdiff_t);

    printf("%d %d %d %d %u\n", CHAR_BIT, CHAR_MIN, SHRT_MAX, INT_MIN, UINT_MAX);
    printf("%ld %llu %zu\n", LONG_MIN, ULLONG_MAX, SIZE_MAX);
    printf("%" PRId64 " %" PRIu32 " %" PRIx8 "\n", INT64_MIN, UINT32_C(7), UINT8_MAX);
    printf("%zu %zu %zu %zu\n", sizeof 2147483647, sizeof 2147483648, sizeof 0xffffffff, sizeof 'a');
    printf("%d %d %d %d\n", 017, 0x1F, 0b101, '\377');

    printf("%d %d %d\n", minus_one < 1u, minus_one < 1L, minus_one < (unsigned short)1);
    uint8_t byte = minus_one;
    printf("%d %d %u %ld\n", byte + 1, ~byte, byte * 0x2000000u, minus_one + 0u + 1L);
    printf("%ld\n", (long)(minus_one ? minus_one : 1u));
    return 0;
}
