/* Sizes and offsets, as on x86-64 Linux. */
#ifndef __SECC_SYS_TYPES_H
#define __SECC_SYS_TYPES_H

#include <stddef.h>

typedef long ssize_t, off_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, u_int16_t, ushort;
typedef unsigned int u_int, u_int32_t, uint;
typedef unsigned long u_long, u_int64_t, ulong;

#endif
