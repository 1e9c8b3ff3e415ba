// The fields and the button. Names and typed values only ever become text nodes.

const byId = (id) => document.getElementById(id);
const program = JSON.parse(byId("program").textContent);
const MOST_SEPARATE_FIELDS = 40;
const MILLISECONDS_BETWEEN_DRAWINGS = 50;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
const nameOf = (text) => element("span", { className: "name", translate: false }, text);

function badge(cells) {
  const hidden = cells.filter((cell) => cell.private).length;
  const words = hidden === cells.length ? "encrypted" : hidden === 0 ? "not encrypted" : "partly encrypted";
  return element("span", { className: `badge ${hidden === cells.length ? "private" : "open"}` }, words);
}

/** A labelled control with its hint and its message. `read` turns its text into items. */
class Field {
  constructor(id, name, cells, control, hints, read) {
    // A spelling checker may send what is typed to a server.
    this.control = Object.assign(control, { id, spellcheck: false, autocapitalize: "off" });
    this.read = read;
    this.message = element("p", { id: `${id}-message` });
    this.message.setAttribute("aria-live", "polite");
    control.setAttribute("aria-describedby", `${id}-hint ${id}-message`);
    this.box = element("div", { className: "field" },
      element("label", { htmlFor: id }, nameOf(name), " ", badge(cells)),
      element("div", { id: `${id}-hint`, className: "hint" }, ...hints), control, this.message);
  }

  get isEmpty() {
    return this.control.value.trim() === "";
  }

  show(text, isError) {
    Object.assign(this.message, { textContent: text, className: isError ? "message error" : "message" });
    this.control.setAttribute("aria-invalid", isError);
  }

  /** The items, or null after showing what is wrong. */
  check() {
    try {
      const { items, size = "" } = this.read(this.control.value);
      this.show(size, false);
      return items;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.show(error.message, true);
      return null;
    }
  }
}

function cellField(id, name, cell) {
  const read = (text) => ({ items: readCell(text.trim(), cell) });
  if (cell.type === "bool") {
    const choices = [new Option("", ""), new Option("yes", "1"), new Option("no", "0")];
    return new Field(id, name, [cell], element("select", {}, ...choices), [], read);
  }
  // A phone's keypad for numbers may lack the minus sign.
  const inputMode = cell.type !== "text" && cell.least === "0" ? "numeric" : "text";
  return new Field(id, name, [cell], element("input", { inputMode }), [sentence(expectation(cell))], read);
}

function rowHints(input) {
  const [length] = input.shape;
  const amount = (noun) => (length === 0 ? `One or more ${noun}s` : `Exactly ${counted(length, noun)}`);
  const each = `Each is ${expectation(input.cells[0])}.`;
  if (isList(input)) return [`${amount("value")}, with spaces, commas or new lines between them. ${each}`];
  const width = rowWidth(input);
  const layout = width === 1
    ? `${amount("line")}, with one value on each.`
    : `${amount("line")} of ${width} values, with commas between them, or pasted from a spreadsheet.`;
  if (!input.isRecord) return [`${layout} ${each}`];
  const columns = input.cells.map((cell) =>
    element("li", {}, nameOf(cell.name), " ", badge([cell]), ` ${expectation(cell)}`));
  const order = width === input.cells.length ? "in this order or under a line of headings" : "repeated along the line";
  return [`${layout} The columns, ${order}:`, element("ol", {}, ...columns)];
}

function fieldsOf(input) {
  const id = `input-${input.name}`;
  if (input.shape.length === 0 && input.cells.length <= MOST_SEPARATE_FIELDS) {
    return input.cells.map((cell) => input.isRecord
      ? cellField(`${id}.${cell.name}`, `${input.name}.${cell.name}`, cell)
      : cellField(id, input.name, cell));
  }
  const table = input.shape.length === 0 ? { ...input, shape: [1] } : input;
  return [new Field(id, input.name, input.cells, element("textarea", { rows: isList(table) ? 2 : 4 }),
    rowHints(table), (text) => readRows(text, table, program.mostValues))];
}

const entries = program.inputs.map((input) => ({ input, fields: fieldsOf(input) }));
const isFilled = ({ fields }) => fields.some((field) => !field.isEmpty);
const namesOf = (some) => some.map(({ input }) => input.name).join(", ");

function setStatus(text, isError = false) {
  Object.assign(byId("status"), { textContent: text, className: isError ? "error" : "" });
}

/** A file that was made earlier no longer matches the fields. */
function withdrawFile() {
  URL.revokeObjectURL(byId("download").href);
  byId("download").hidden = true;
  setStatus("");
}

/** Lets the browser draw. A timer would crawl in a hidden tab. */
const pause = () => new Promise((resume) => {
  const channel = new MessageChannel();
  channel.port1.onmessage = resume;
  channel.port2.postMessage(null);
});

async function encryptWithProgress(given) {
  const progress = byId("progress");
  const total = given.reduce((sum, { items }) => sum + items.length, 0);
  Object.assign(progress, { max: total, value: 0, hidden: false });
  byId("inputs").disabled = byId("save").disabled = true;
  setStatus(`Encrypting ${counted(total, "value")}…`);
  let drawn = performance.now();
  try {
    return await encFile(program, given, async (done) => {
      progress.value = done;
      if (performance.now() - drawn < MILLISECONDS_BETWEEN_DRAWINGS) return;
      await pause();
      drawn = performance.now();
    });
  } finally {
    progress.hidden = true;
    byId("inputs").disabled = byId("save").disabled = false;
  }
}

async function save() {
  withdrawFile();
  const filled = entries.filter(isFilled);
  if (filled.length === 0) return setStatus("Fill in at least one field.", true);
  const given = filled.map(({ input, fields }) => ({ input, items: fields.flatMap((field) => field.check()) }));
  if (given.some(({ items }) => items.includes(null))) {
    setStatus("Nothing was saved. Correct the marked fields.", true);
    return document.querySelector('[aria-invalid="true"]').focus();
  }
  const file = await encryptWithProgress(given);

  // Owners' files often meet in one folder, so each gets a name of its own.
  const tag = hexadecimal(crypto.getRandomValues(new Uint8Array(4)));
  const name = `${programName}-${tag}.enc`;
  const link = Object.assign(byId("download"),
    { href: URL.createObjectURL(file), download: name, textContent: `Save ${name} again`, hidden: false });
  link.click();
  link.focus();
  const empty = entries.filter((entry) => !isFilled(entry));
  setStatus(`Done. Look for ${name} in your downloads, and pass it on. It holds: ${namesOf(filled)}.` +
    (empty.length > 0 ? ` Left for others: ${namesOf(empty)}.` : ""));
}

const programName = program.name.replace(/\.sce$/i, "");
byId("program-name").textContent = programName;
document.title += ` for ${programName}`;
Object.assign(byId("fingerprint"), { textContent: program.shortFingerprint, title: program.fingerprint });
byId("key-size").textContent = `(${program.keyBits} bits)`;
byId("short-key").hidden = !program.isKeyShort;

for (const entry of entries) {
  byId("inputs").append(element("div", { className: "input" }, ...entry.fields.map((field) => field.box)));
  for (const field of entry.fields) {
    field.show("", false);
    field.control.addEventListener("input", () => {
      withdrawFile();
      for (const each of isFilled(entry) ? [field] : entry.fields) each.show("", false);
    });
    field.control.addEventListener("change", () => field.isEmpty || field.check());
  }
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  save().catch((error) => setStatus(`Nothing was saved: ${error.message}`, true));
});
// Leaving a field may show a message, which would move the button from under the pointer.
byId("save").addEventListener("mousedown", (event) => event.preventDefault());

if (!window.isSecureContext) {
  byId("inputs").disabled = byId("save").disabled = true;
  setStatus("Anyone on the network could have changed this page. Open it from a file, or over https.", true);
}
