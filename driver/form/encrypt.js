// Paillier encryption with g = N + 1, and the `.enc` format of docs/formats.md.

const hexadecimal = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** Uniform from 1 to N - 1, by rejection. Meeting a multiple of N's factors is as hard as finding them. */
function randomiser(modulus, bits) {
  for (;;) {
    const bytes = crypto.getRandomValues(new Uint8Array(Math.ceil(bits / 8)));
    const number = BigInt.asUintN(bits, BigInt(`0x${hexadecimal(bytes)}`));
    if (number > 0n && number < modulus) return number;
  }
}

/** One hexadecimal digit of the exponent at a time. */
function power(base, exponent, modulus) {
  const small = [1n];
  while (small.length < 16) small.push((small.at(-1) * base) % modulus);
  let result = 1n;
  for (const digit of exponent.toString(16)) {
    for (let bit = 0; bit < 4; bit++) result = (result * result) % modulus;
    result = (result * small[parseInt(digit, 16)]) % modulus;
  }
  return result;
}

/** (1 + mN) r^N mod N², with a fresh r. */
function encrypt(value, modulus, bits) {
  const square = modulus * modulus;
  const hidden = power(randomiser(modulus, bits), modulus, square);
  return ((1n + ((value + modulus) % modulus) * modulus) * hidden) % square;
}

/** The checksum covers this exact layout. A declaration's first `shape` is its own. */
function headerLine(program, given) {
  const version = Math.max(...given.map(({ input }) => input.version));
  const declarations = given.map(({ input, items }) =>
    input.declaration.replace(/("shape": \[)(\d+|\])/, (whole, start, length) =>
      length === "0" ? start + items.length / input.rowSize : whole));
  return `{"format": "secc-enc", "version": ${version}, "key": "${program.fingerprint}", ` +
    `"inputs": [${declarations.join(", ")}]}`;
}

/** The `.enc` file of the `given` inputs. `afterValue` is awaited with the number that are done. */
async function encFile(program, given, afterValue) {
  const modulus = BigInt(program.modulus);
  const digits = Math.floor((2 * program.keyBits * 30103) / 100000) + 1;
  const lines = [headerLine(program, given)];
  for (const { value, isPrivate } of given.flatMap(({ items }) => items)) {
    lines.push(isPrivate
      ? `{"v": "${encrypt(value, modulus, program.keyBits).toString().padStart(digits, "0")}", "e": 0}`
      : `{"open": "${value}"}`);
    await afterValue(lines.length - 1);
  }
  const checksum = await crypto.subtle.digest("SHA-256", await new Blob(lines).arrayBuffer());
  lines.push(`{"end": "${hexadecimal(new Uint8Array(checksum))}"}`);
  return new Blob(lines.map((line) => `${line}\n`), { type: "application/octet-stream" });
}
