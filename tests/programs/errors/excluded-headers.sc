#include <math.h>    // error: floating-point
#include <stdarg.h>  // error: variadic
#include <setjmp.h>  // error: goto
#include <alloca.h>  // error: dynamic-memory
#include <ctype.h>   // error: unsupported
#include <time.h>    // error: unsupported

int main(void) { return 0; }
