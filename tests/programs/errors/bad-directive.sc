#inlcude <stdio.h>  // error: bad-directive
#define 3 4         // error: bad-directive
#endif              // error: bad-directive

#if 1 +  // error: bad-directive
#endif

#if 1
#else
#elif 2  // error: bad-directive
#endif

#ifndef GUARD  // error: bad-directive
int main(void) { return 0; }
