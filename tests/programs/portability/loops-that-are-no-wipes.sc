#include <stdio.h>

int left = 2;

static void fromOne(void *p, int n) { char *b = p; for (int i = 1; i < n; i++) b[i] = '-'; }
static void byTwo(void *p, int n) { char *b = p; for (int i = 0; i < n; i += 2) b[i] = '-'; }
static void twice(void *p, int n) { char *b = p; for (int i = 0; i < n; i++) b[i++] = '-'; }
static void both(void *p, int n) { char *b = p; for (int i = 0; i < n; i++, b++) b[i] = '-'; }
static void still(void *p, int n) { char *b = p; while (n--) *b = '-'; }
static void early(void *p, int n) { char *b = p; while (--n) *b++ = '-'; }
static void ahead(void *p, int n) { char *b = p; while (n--) *++b = '-'; }
static void moved(void *p, int n) { char *b = p; b++; while (n--) *b++ = '-'; }
static void meets(void *p, int n) { char *b = p; for (int i = 0; i < n; n--) b[i++] = '-'; }
static void global(void *p, int n) { char *b = p; while (left--) *b++ = '-'; }

int main(void) {
    void (*const all[])(void *, int) = {fromOne, byTwo, twice, both,  still,
                                        early,   ahead, moved, meets, global};
    for (int i = 0; i < 10; i++) {
        char text[] = "abcdefgh";
        all[i](text, 4);
        puts(text);
    }
    printf("%d\n", left);
    return 0;
}
