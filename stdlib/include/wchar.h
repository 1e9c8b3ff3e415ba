/* The type `wchar_t`, and none of the functions. */
#include <stddef.h>
