/* strlen, memcpy, memmove, memset and memcmp are built in. The others are in <__prelude.h>. */
#ifndef __SECC_STRING_H
#define __SECC_STRING_H

#include <stddef.h>

#endif
