struct base { int kind; };
struct derived { struct base base; int more; };

int main(void) {
    int word = 1;
    struct base base;
    int *device = (int *)4096;                          // error: pointer-cast
    short *half = &word;                                // error: pointer-cast
    struct derived *whole = (struct derived *)&base;    // error: pointer-cast
    return 0;
}
