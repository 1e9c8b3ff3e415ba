#pragma once

/* The largest whole real. */
#define DBL_MAX 281474976710655.0
#define FLT_MAX DBL_MAX
