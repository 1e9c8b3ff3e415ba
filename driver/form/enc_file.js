// The `.enc` format of docs/formats.md.

const VALUES_IN_TASK = 8;

/** The ciphertexts of `values` in decimal, made on all cores. `signal` cancels the work. */
async function encryptAll(program, values, onProgress, signal) {
  const script = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));
  const count = Math.min(navigator.hardwareConcurrency || 1, Math.ceil(values.length / VALUES_IN_TASK));
  const workers = range(count).map(() => new Worker(script));
  const ciphertexts = Array(values.length);
  let [next, done] = [0, 0];
  const work = (worker) => new Promise((finish, fail) => {
    const take = () => {
      const first = next;
      if (first >= values.length) return finish();
      next += VALUES_IN_TASK;
      worker.onmessage = ({ data }) => {
        data.forEach((digits, at) => (ciphertexts[first + at] = digits));
        onProgress((done += data.length), values.length);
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

/** The checksum covers this exact layout. A declaration's first `shape` is its own. */
function headerLine(program, sheets) {
  const declarations = sheets.map((sheet) => {
    let count = 0;
    sheet.forEachCell((values) => (count += values.length));
    return sheet.input.declaration.replace(/("shape": \[)(\d+|\])/, (whole, start, length) =>
      (length === "0" ? start + count / sheet.input.rowSize : whole));
  });
  return `{"format": "secc-enc", "version": ${program.version}, "key": "${program.fingerprint}", ` +
    `"inputs": [${declarations.join(", ")}]}`;
}

async function encFile(program, sheets, onProgress, signal) {
  const encrypt = (values) => encryptAll(program, values, onProgress, signal);
  const lines = [headerLine(program, sheets)].concat(await ciphertextLines(program, sheets, encrypt));
  const checksum = await crypto.subtle.digest("SHA-256", await new Blob(lines).arrayBuffer());
  lines.push(`{"end": "${hexadecimal(new Uint8Array(checksum))}"}`);
  return new Blob(lines.map((line) => `${line}\n`), { type: "application/octet-stream" });
}
