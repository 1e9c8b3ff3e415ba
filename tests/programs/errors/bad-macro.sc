#define TWICE(x, x) x  // error: bad-macro
#define QUOTE(x) #y    // error: bad-macro
#define EDGE(x) ##x    // error: bad-macro
#define ADD(a, b) ((a) + (b))
#define JOIN(a, b) a##b

int sum = ADD(1);        // error: bad-macro
int odd = JOIN(1, -) 2;  // error: bad-macro

int main(void) { return 0; }
