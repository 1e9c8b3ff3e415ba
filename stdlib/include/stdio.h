/* printf, puts and putchar are built in. */
#ifndef __SECC_STDIO_H
#define __SECC_STDIO_H

#include <stddef.h>

typedef long ssize_t;

#define EOF (-1)

#endif
