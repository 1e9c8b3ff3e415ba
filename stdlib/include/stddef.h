/* Sizes and the null pointer. */
#ifndef __SECC_STDDEF_H
#define __SECC_STDDEF_H

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef int wchar_t;

#define NULL ((void *)0)
#define offsetof(type, field) ((size_t)&((type *)0)->field)

#endif
