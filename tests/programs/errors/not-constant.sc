input open int n;

int doubled = 2 * n;  // error: not-constant
enum { LAST = n };    // error: not-constant

int main(void) {
    static int first = n;  // error: not-constant
    switch (doubled) {
        case n: return 1;  // error: not-constant
    }
    return 0;
}
