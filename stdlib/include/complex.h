/* Complex numbers are refused where the program reaches them. */
#pragma once

#define complex _Complex
#define I _Complex_I
