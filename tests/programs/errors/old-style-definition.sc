int add(a, b) int a; char *b; { return a + *b; }  // error: unsupported
int same(a) { return a; }                         // error: unsupported
twice(a) int a; { return 2 * a; }                 // error: unsupported
static count = 1;                                 // error: unsupported
int last(void) { register i = 0; return 0; }      // error: unsupported
main() { return 0; }                              // error: unsupported
