// Paillier encryption with g = N + 1. The page runs this text, and so does each of its workers.

const hexadecimal = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));

/** One hexadecimal digit of the exponent at a time. */
function power(base, exponent, modulus) {
  const small = powersOf(base, 16, modulus);
  let result = 1n;
  for (const digit of exponent.toString(16)) {
    for (let bit = 0; bit < 4; bit++) result = (result * result) % modulus;
    result = (result * small[parseInt(digit, 16)]) % modulus;
  }
  return result;
}

function powersOf(base, count, modulus) {
  const powers = [1n];
  while (powers.length < count) powers.push((powers.at(-1) * base) % modulus);
  return powers;
}

/** The randomisers of docs/cryptography.md: the first are r^N, and later ones products of their powers. */
class Encrypter {
  static BASES = 128;
  static SPARE_BITS = 128;
  static WINDOW_BITS = 6;

  /** About how many products the first `count` values take. The bases are several times dearer than the rest. */
  static work(count, bits) {
    const { BASES, SPARE_BITS, WINDOW_BITS } = Encrypter;
    const bases = Math.min(count, BASES);
    return bases * bits * 1.25 + ((count - bases) * (bits + SPARE_BITS)) / WINDOW_BITS;
  }

  constructor(modulus, bits) {
    Object.assign(this, { modulus, bits, square: modulus * modulus, tables: [] });
  }

  /** r is uniform from 1 to N - 1, by rejection. Meeting a multiple of N's factors is as hard as finding them. */
  newBase() {
    let unit = 0n;
    while (unit === 0n || unit >= this.modulus) {
      unit = BigInt.asUintN(this.bits, BigInt(`0x${hexadecimal(randomBytes(Math.ceil(this.bits / 8)))}`));
    }
    const base = power(unit, this.modulus, this.square);
    this.tables.push(powersOf(base, 2 ** Encrypter.WINDOW_BITS, this.square));
    return base;
  }

  combineBases() {
    const { BASES, SPARE_BITS, WINDOW_BITS } = Encrypter;
    let product = 1n;
    for (let entropy = 0; entropy < this.bits + SPARE_BITS; entropy += BASES * WINDOW_BITS) {
      for (let bit = 0; bit < WINDOW_BITS; bit++) product = (product * product) % this.square;
      randomBytes(BASES).forEach((byte, at) => {
        product = (product * this.tables[at][byte % 2 ** WINDOW_BITS]) % this.square;
      });
    }
    return product;
  }

  /** (1 + mN) r^N mod N². */
  encrypt(value) {
    const randomiser = this.tables.length < Encrypter.BASES ? this.newBase() : this.combineBases();
    return ((1n + ((value + this.modulus) % this.modulus) * this.modulus) * randomiser) % this.square;
  }
}
