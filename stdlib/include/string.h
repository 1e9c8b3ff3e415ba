/* strlen, memcpy, memset and memcmp are built in. */
#ifndef __SECC_STRING_H
#define __SECC_STRING_H

#include <stddef.h>

#endif
