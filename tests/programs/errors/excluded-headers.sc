// Such a header may be included; what it declares is refused where it is reached.
#include <alloca.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <time.h>

int main(void) {
    double root = atof("8");  // error: floating-point
    va_list list;             // error: variadic
    jmp_buf escape;           // error: goto
    char *room = alloca(4);   // error: dynamic-memory
    time_t now;               // error: unsupported
    return 0;
}
