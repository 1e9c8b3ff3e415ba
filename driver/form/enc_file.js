// The `.enc` format of docs/formats.md.

const VALUES_IN_TASK = 8;
const SEED_BYTES = 16;
const BYTES_IN_LINE = 48 * 1024;

/** The ciphertexts of `values` in decimal, made on all cores. `signal` cancels the work. */
async function encryptAll(program, values, onProgress, signal) {
  const script = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));
  const count = Math.min(navigator.hardwareConcurrency || 1, Math.ceil(values.length / VALUES_IN_TASK));
  const workers = range(count).map(() => new Worker(script));
  const ciphertexts = Array(values.length);
  const workOf = (made) => Encrypter.work(made, program.keyBits);
  const total = count * workOf(values.length / count);
  let [next, done] = [0, 0];
  const work = (worker) => new Promise((finish, fail) => {
    let made = 0;
    const take = () => {
      const first = next;
      if (first >= values.length) return finish();
      next += VALUES_IN_TASK;
      worker.onmessage = ({ data }) => {
        data.forEach((digits, at) => (ciphertexts[first + at] = digits));
        done += workOf(made + data.length) - workOf(made);
        made += data.length;
        onProgress(done, total);
        take();
      };
      worker.postMessage({ modulus: BigInt(program.modulus), bits: program.keyBits, values: values.slice(first, next) });
    };
    worker.onerror = () => fail(new Error("this browser would not do the encryption."));
    signal.addEventListener("abort", () => fail(signal.reason));
    take();
  });
  try {
    await Promise.all(workers.map(work));
    return ciphertexts;
  } finally {
    for (const worker of workers) worker.terminate();
    URL.revokeObjectURL(script);
  }
}

async function ciphertextLines(program, sheets, encrypt) {
  const lines = [];
  const secrets = [];
  for (const sheet of sheets) {
    sheet.forEachCell((values, column) => {
      for (const value of values) {
        lines.push(column.private ? undefined : `{"open": "${value}"}`);
        if (column.private) secrets.push(BigInt(value));
      }
    });
  }
  const digits = Math.floor((2 * program.keyBits * 30103) / 100000) + 1;
  const ciphertexts = (await encrypt(secrets)).values();
  return lines.map((line) => line ?? `{"v": "${ciphertexts.next().value.padStart(digits, "0")}", "e": 0}`);
}

const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** The first `count` bytes of AES-128 in counter mode. */
async function streamOf(seed, count) {
  const key = await crypto.subtle.importKey("raw", seed, "AES-CTR", false, ["encrypt"]);
  const mode = { name: "AES-CTR", counter: new Uint8Array(16), length: 128 };
  return new Uint8Array(await crypto.subtle.encrypt(mode, key, new Uint8Array(count)));
}

/** A ciphertext of a fresh seed, and all values' bits, lowest first. Only private ones are XORed with its stream. */
async function sealedLines(program, sheets) {
  let size = 0;
  for (const sheet of sheets) sheet.forEachCell((values, { bits }) => (size += values.length * bits));
  const bytes = new Uint8Array(Math.ceil(size / 8));
  const seed = randomBytes(SEED_BYTES);
  const stream = await streamOf(seed, bytes.length);
  let [written, used] = [0, 0];
  const append = (word, count, isPrivate) => {
    for (let at = 0; at < count; at++, written++) {
      const pad = isPrivate ? stream[used >> 3] >> (used++ & 7) : 0;
      bytes[written >> 3] |= (((word >> at) ^ pad) & 1) << (written & 7);
    }
  };
  for (const sheet of sheets) {
    sheet.forEachCell((values, column) => {
      for (const value of values) {
        for (let done = 0; done < column.bits; done += 32) {
          const word = column.type === "text" ? value : Number(BigInt.asIntN(32, value >> BigInt(done)));
          append(word, Math.min(column.bits - done, 32), column.private);
        }
      }
    });
  }
  const plaintext = BigInt(`0x${hexadecimal(seed.toReversed())}`);
  const ciphertext = new Encrypter(BigInt(program.modulus), program.keyBits).encrypt(plaintext);
  const digits = ciphertext.toString(16).padStart(2 * Math.ceil(program.keyBits / 4), "0");
  return [`{"seed": "${base64(digits.match(/../g).map((pair) => parseInt(pair, 16)))}"}`].concat(
    range(Math.ceil(bytes.length / BYTES_IN_LINE)).map((line) =>
      `{"sealed": "${base64(bytes.subarray(line * BYTES_IN_LINE, (line + 1) * BYTES_IN_LINE))}"}`));
}

/** The checksum covers this exact layout. A declaration's first `shape` is its own. */
function headerLine(program, sheets) {
  const declarations = sheets.map((sheet) => {
    let count = 0;
    sheet.forEachCell((values) => (count += values.length));
    return sheet.input.declaration.replace(/("shape": \[)(\d+|\])/, (whole, start, length) =>
      (length === "0" ? start + count / sheet.input.rowSize : whole));
  });
  return `{"format": "secc-enc", "version": ${program.version}, "key": "${program.fingerprint}", ` +
    `"inputs": [${declarations.join(", ")}]${program.isSealed ? ', "sealed": true' : ""}}`;
}

async function encFile(program, sheets, onProgress, signal) {
  const records = program.isSealed
    ? sealedLines(program, sheets)
    : ciphertextLines(program, sheets, (values) => encryptAll(program, values, onProgress, signal));
  const lines = [headerLine(program, sheets)].concat(await records);
  const checksum = await crypto.subtle.digest("SHA-256", await new Blob(lines).arrayBuffer());
  lines.push(`{"end": "${hexadecimal(new Uint8Array(checksum))}"}`);
  return new Blob(lines.map((line) => `${line}\n`), { type: "application/octet-stream" });
}
