// The inputs of every program here. The runner sets LENGTH and ROWS, or leaves them to the run.
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifndef T
#define T int32_t
#endif
#define N countof(a)
#define COLUMNS 25

input private T a[LENGTH];
input private T b[LENGTH];
input private T twin[LENGTH];  // The same as `a` for a while.
input private T key;
input private T grid[ROWS][COLUMNS];
input open T price[LENGTH];
