// A local whose definition a label skips starts at zero; one in nested braces belongs to its arm.
#include <stdio.h>

static int pick(int which) {
    int result = 0;
    switch (which) {
    case 0: {
        open int k = 3;
        open int a[2];
        a[0] = k;
        result = a[0];
    }
        int skipped = 40;
    default:
        result += skipped + 1;
    }
    return result;
}

int main(void) {
    printf("%d %d\n", pick((private int)0), pick((private int)1));
    return 0;
}
