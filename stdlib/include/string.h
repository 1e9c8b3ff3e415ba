/* memcpy, memmove, memset and memcmp are built in. The others are in <__prelude.h>. */
#ifndef __SECC_STRING_H
#define __SECC_STRING_H

#include <stddef.h>

/* What a pointer to a built-in one calls. */
static void *__secc_memset(void *__p, int __c, size_t __n) { return memset(__p, __c, __n); }
static void *__secc_memcpy(void *__p, const void *__q, size_t __n) { return memcpy(__p, __q, __n); }
static void *__secc_memmove(void *__p, const void *__q, size_t __n) { return memmove(__p, __q, __n); }
static int __secc_memcmp(const void *__p, const void *__q, size_t __n) { return memcmp(__p, __q, __n); }

#endif
