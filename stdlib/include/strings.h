/* strcasecmp and strncasecmp are in <string.h>, as with glibc. */
#include <string.h>
