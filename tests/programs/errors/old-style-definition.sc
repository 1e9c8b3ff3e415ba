int add(a, b) int a, b;  // error: unsupported

int main(void) { return 0; }
