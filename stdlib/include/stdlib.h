/* abs, labs, llabs, exit, malloc, calloc, realloc, free and qsort are built in. */
#ifndef __SECC_STDLIB_H
#define __SECC_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

#endif
