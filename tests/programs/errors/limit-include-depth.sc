#include "limit-include-depth.sc"  // error: limit
