/* printf, puts and putchar are built in. So are fprintf, fputs, fputc, putc and fflush, for stdout
 * and stderr. */
#ifndef __SECC_STDIO_H
#define __SECC_STDIO_H

#include <stddef.h>

typedef long ssize_t;

#define EOF (-1)

#endif
