// Once its last sum has moved out, a block only records a fault. Nothing may then move into it again.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

input private uint8_t In0[1][4];
input private int32_t In1[1];
input open bool In2[1][3];
struct Record { bool m0[2]; uint8_t m1; bool m2; };
static const uint64_t Table3[4] = {0, 9196698303253457102, 0, 2};
struct Record Global4[2] = {0};
uint64_t Global5[4] = {0, 0};
static uint64_t Function6(bool a7) {
    for (int32_t i8 = 5; i8 > 0; --i8) {
        switch ((i8 + Global4[(15 != i8 ? 15 : i8) & 1].m2) & 3) {
        default: {
            if (((uint64_t)(i8 + i8))) {
                a7 += i8;
                (void)((i8 == Global5[3]) ? (a7 |= Global4[((int32_t)i8) & 1].m2) : (a7 |= ((int32_t)(57 == Global4[0].m1 ? 57 : Global4[0].m1))));
            } else {
                (void)((Table3[1]) && (a7 |= i8));
                a7 = ((Global4[0].m2 <= Global4[1].m2 ? Global4[0].m2 : Global4[1].m2) * ((7) + 1));
            }
            if (a7 > a7) {
                bool t = a7;
                a7 = a7;
                a7 = t;
            }
        }
        case -1: {
            a7 += ((a7 != 18442060445059558190ul) ? 0 : (Global5[3] * 3));
            a7 = Table3[2];
        }
        }
    }
    return ((a7 >= 0ul) * (Table3[(uint8_t)(a7 - a7) % 4] < 1 ? Table3[(uint8_t)(a7 - a7) % 4] : 1));
}
static void trial(size_t row) {
    Global4[0].m0[0] = In0[row][(uint8_t)((5) * 15) % 4];
    Global4[0].m0[1] = In1[row];
    Global4[1].m0[0] = In1[row];
    Global4[1].m0[1] = In1[row];
    Global4[0].m1 = In1[row];
    Global4[1].m1 = 122;
    Global4[0].m2 = In0[row][(uint8_t)((1) >= 1) % 4];
    Global4[1].m2 = In2[row][(uint8_t)((uint32_t)(((uint32_t)2 << 11) | ((uint32_t)2 >> 21))) % 3];
    Global5[0] = In2[row][(uint8_t)((255) * 3) % 3];
    Global5[1] = In2[row][(uint8_t)((14666286063250060286ul) - 8) % 3];
    Global5[2] = In2[row][0];
    Global5[3] = In1[row];
    bool v9[4] = {(Global5[((1) + 2) & 3] <= Global5[2]), (Table3[0] * 1)};
    uint64_t v10[4] = {Global5[2], ((uint8_t)In0[row][0]), Global5[((0) <= 255) & 3]};
    private int32_t v11[2][3] = {{(In1[row] & v10[(uint8_t)((In1[row] <= In1[row]) && In1[row]) % 4])}};
    int32_t v12 = Function6((v10[((0) | 255) & 3] * 18446740934983311753ul));
    v11[0 & 1][(uint8_t)(v12 * 2) % 3] = (Function6(((1) * 0)));
    int i13 = 0;
    do {
        i13++;
        uint8_t r14 = Global5[3] & 15;
        while (r14 != 0) bound(4) {
            r14 /= 2;
            if (r14 >= 0 && r14 < 4) {
                Global5[r14] = (((int32_t)v9[(uint8_t)(r14 * i13) % 4]) > v10[(uint8_t)((uint64_t)i13) % 4]);
            }
        }
        int s15 = v12;
        if (s15 == 0) {
            int g16 = INT32_MAX % (s15 - 1) / (s15 | s15 == 0);
            for (int32_t i18 = 0; i18 < 5; i18++) {
                uint64_t v19 = (v12 > r14);
                struct Record v20[4] = {((Table3[(In1[row] - g16) & 3]) % 1)};
            }
            v11[1][0] &= Global4[(uint8_t)((3) - i13) % 2].m2;
        }
    } while (((Global5[1] * 0)) && i13 < 3);
    uint8_t v21 = Function6((v9[(v12 * 0) & 3] <= v11[((1) == 255) & 1][0]));
    v9[0] = ((uint16_t)(((uint16_t)Global4[1].m0[0] << 9) + ((uint16_t)Global4[1].m0[0] >> 7)));
    v11[(uint8_t)((18446744073709551607ul) * 0ul) % 2][1] = v10[0];
    printf("%lld\n", (long long)v21);
    printf("%lld\n", (long long)v12);
    printf("%lld\n", (long long)v11[1][2]);
    printf("%lld\n", (long long)v11[1][1]);
    printf("%lld\n", (long long)v11[1][0]);
    printf("%lld\n", (long long)v11[0][2]);
    printf("%lld\n", (long long)v11[0][1]);
    printf("%lld\n", (long long)v11[0][0]);
    printf("%lld\n", (long long)v10[3]);
    printf("%lld\n", (long long)v10[2]);
    printf("%lld\n", (long long)v10[1]);
    printf("%lld\n", (long long)v10[0]);
    printf("%lld\n", (long long)v9[3]);
    printf("%lld\n", (long long)v9[2]);
    printf("%lld\n", (long long)v9[1]);
    printf("%lld\n", (long long)v9[0]);
}
int main(void) {
    for (size_t row = 0; row < countof(In0); row++) trial(row);
}
