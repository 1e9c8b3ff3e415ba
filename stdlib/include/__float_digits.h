/* Cuts a `double` to the digits that `printf` shows, so that the key holder learns no more of it.
 * Each routine gives what support/image/print_format.h describes, and gives the same for all
 * numbers that print alike. From 17 digits on, those name one `double`, which is sent as it is. */

/* 5^i; and the first 126 bits of 5^(16 (j - 20)), in halves. */
static const long __fives[16] = {
  1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
  1220703125, 6103515625, 30517578125,
};
static const long __fives_high[64] = {
  0x7e805c4ba3c11c68, 0x4638ee6cdd05a492, 0x4df6673141b562bb, 0x568e4755af721db3,
  0x6018a192b1bd0c9c, 0x6ab02fe6e79970eb, 0x76729e762518a75e, 0x41c06f549ed25e30,
  0x48ffc1bbaa11e603, 0x510b93ed9c658017, 0x59fa7049edb9d049, 0x63e55d373e29c164,
  0x6ee8233e325e7250, 0x7b219ade7832e9be, 0x445a017bfebaa9cd, 0x4be2b05d35848cd2,
  0x543ff513d29cf4d2, 0x5d893e29d8bf60ac, 0x67d88f56a29cca5d, 0x734aca5f6226f0ad,
  0x4000000000000000, 0x470de4df82000000, 0x4ee2d6d415b85ace, 0x5794c6828721caeb,
  0x613c0fa4ffe7d36a, 0x6bf3bd47c3ed7bfd, 0x77d9d58b62cd8a51, 0x4287d6e04c91994f,
  0x49dd23e4c074c66f, 0x52015ce2d469d373, 0x5b0b5095bff30bd5, 0x65145148c2cddfc9,
  0x70387bc69c93aab5, 0x7c97061a9bc130a2, 0x45294b7ff19e6497, 0x4cc8d379eb5f8bb2,
  0x553f75fdcefcef46, 0x5ea4e8a553cede41, 0x69137e0cae3517c6, 0x74a86f90123e41fe,
  0x40c21794f96671ba, 0x47e5612baac77273,
};
static const long __fives_low[64] = {
  0x22482c26255548ad, 0x67fc3022dfc742c5, 0x53b8d9fe50c2bb0c, 0x368c90d940017bb3,
  0x7ea444557fbed4c2, 0x3ec792a6a4220299, 0x693e2fd58d49190a, 0x1091f2e7967dc79b,
  0x1ed8c1a8d189f773, 0x6e2b680396941a9f, 0x567b4859d95a43d5, 0x3f99294bba5ae3f0,
  0x2b1f2cfdb41776f7, 0x535185ed7fd285b5, 0x4476f2c0863aed05, 0x773361e7f259f506,
  0x4fc8e635d1ecd889, 0x5558300616035754, 0x19f7863b696052bc, 0x530baf9a1e626a6c,
  0x0000000000000000, 0x0000000000000000, 0x7c08000000000000, 0x259c2c4adfd04000,
  0x4f2fdadc71dac97e, 0x770cdd17b25efa41, 0x3173fa53bcfa8407, 0x00f8b3daf181376c,
  0x719bccdb0dac404d, 0x57c5881b27188269, 0x15dee61acc535802, 0x5f5ee3dd40f3f73f,
  0x216ef894fd1ec505, 0x69dc2695b337e2a0, 0x60af5adc3666aa9b, 0x6b329b68782a3bca,
  0x776ee406e63fbaad, 0x12cb61913629d386, 0x1ce0cbbb1bffcc44, 0x51f1ae0bbcca881a,
  0x79a84560c0351990, 0x084e93c2a97a29ec,
};

/* m 2^(exponent - 52) 10^k, for k from -320 to 340, with 66 bits after the point. From 2^59 on it
 * stays near that. The product is at most 4 too small in its 126 bits, so what is that near below a
 * whole number of 2^63 counts as exact. */
static __wide __real_times_ten(__wide m, __wide exponent, __wide k) {
  long i = __secc_field(k + 320, 0, 4), j = __secc_field(k + 320, 4, 6);
  __wide exact = __secc_field(m, 0, 53) * __fives[i];
  __wide normalised = __secc_normalised(exact, 88);
  __wide high = __secc_field(normalised, 25, 63), low = __secc_field(normalised, 0, 25);
  __wide power = __fives_high[j];
  __wide product = high * power + __secc_field(high * __fives_low[j], 63, 63) +
                   __secc_field(low * power, 25, 63) + 4;
  __wide digits = (__secc_field(product, 63, 63) << 1) + (__secc_field(product, 0, 63) > 4);
  exponent += k + __SIGNED(((__wide)j - 20) * 2434718, 16, 12) - __secc_zeros(exact, 88);
  return __secc_shift(digits, exponent + 39, 63);
}

#define __DECIMAL(sign, digits, exponent) ((((exponent) + 400) << 64) + ((sign) << 63) + (digits))
#define __AS_IT_IS(x) (x##Bits + (x##Sign << 64))

/* For `%f`. */
static __wide __real_cut_fixed(double x, int places) {
  __UNPACK(double, x);
  if (places > 340) return __AS_IT_IS(x);
  __wide fixed = __real_times_ten(xNormalised, xExponent, places);
  __wide digits = __secc_field(fixed, 66, 61) +
                  (__secc_field(fixed, 0, 66) + __secc_field(fixed, 66, 1) > __BIT(65));
  if (digits + (xIsSpecial << 57) >= 100000000000000000) return __AS_IT_IS(x);
  return __DECIMAL(xSign, xIsZero ? 0 : digits, -(__wide)places);
}

/* For `%e` and `%g`. The power of ten that the exponent suggests is right, or one too small. */
static __wide __real_cut_scientific(double x, int places) {
  __UNPACK(double, x);
  if (places > 15) return __AS_IT_IS(x);
  __wide least = __secc_shift(__fives[places & 15], places, 15), limit = least * 10;
  __wide exponent = __SIGNED(xExponent * 78913, 18, 10) - places;
  __wide fixed = __real_times_ten(xNormalised, xExponent, -exponent);
  __wide whole = __secc_field(fixed, 66, 55), fraction = __secc_field(fixed, 0, 66);
  __wide digits = whole + (fraction + __secc_field(fixed, 66, 1) > __BIT(65));
  if (whole >= limit) {
    __wide tens = whole / 10;
    digits = tens + (((whole - tens * 10) << 66) + fraction + __secc_field(tens, 0, 1) > (__wide)5 << 66);
    exponent += 1;
  }
  if (digits >= limit) digits = least, exponent += 1;
  return xIsZero + xIsSpecial > 0 ? __AS_IT_IS(x) : __DECIMAL(xSign, digits, exponent);
}
