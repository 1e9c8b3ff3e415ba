int main(void) {
    __int128 wide = 1;
    for (int i = 0; i < 100; i++) wide += wide;
    double real = wide; // error: unsupported
    wide += 0.5;        // error: unsupported
    return real > 0;
}
