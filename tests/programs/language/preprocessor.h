#pragma once

struct included_once { int field; };

#define FRUITS(X) X(APPLE, 3) X(PEAR, 5) \
                  X(PLUM, 8)
