int main(void) {
    int month = 09;                     // error: bad-literal
    int mask = 0x;                      // error: bad-literal
    int size = 12kb;                    // error: bad-literal
    long huge = 18446744073709551616u;  // error: bad-literal
    char word = 'no';                   // error: bad-literal
    char empty = '';                    // error: bad-literal
    const char *path = "C:\xyz";        // error: bad-literal
    return 0;
}
