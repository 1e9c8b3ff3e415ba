struct __attribute__((aligned(sizeof(long)))) header { char kind; int length; };  // error: unsupported

__attribute__((__constructor__)) static void early(void) {}  // error: unsupported

static void late(int *p) {}

int main(void) {
    int a __attribute__((__cleanup__(late))) = 4;  // error: unsupported
    int mode __attribute__((unused)) = 1;
    return sizeof(struct header);
}
