#include <stdio.h>

input private short v[6];

int main(void) {
    int a[6];
    for (int i = 0; i < 6; i++) a[i] = v[i];
    for (int i = 1; i < 6; i++) {
        int key = a[i], j = i - 1;
        while (j >= 0 && a[j] > key) {
            a[j + 1] = a[j];
            j--;
        }
        a[j + 1] = key;
    }
    for (int i = 0; i < 6; i++) printf("%d\n", a[i]);
    return 0;
}
