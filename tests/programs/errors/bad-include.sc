#include <iostream>  // error: bad-include
#include "absent.h"  // error: bad-include
#include stdio.h     // error: bad-include
#include "."         // error: bad-include

int main(void) { return 0; }
