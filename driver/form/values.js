// From what was typed to the integers of an input. `form.cpp` describes the inputs.

/** Something that was typed cannot be used; the message says why. */
class Refusal extends Error {}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const quoted = (text) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
const product = (sizes) => sizes.reduce((left, right) => left * right, 1);

/** The number of cells for each index of the first dimension. */
const rowWidth = (input) => input.cells.length * product(input.shape.slice(1));
const isList = (input) => input.shape.length === 1 && !input.isRecord && input.cells[0].type !== "text";

const NUMERAL = /^([-−+]?)(?=[.,]?\d)(\d*)(?:([.,])(\d*))?(?:e([-+]?\d{1,3}))?$/i;
const MAY_GROUP_THOUSANDS = /^[-−+]?[1-9]\d{0,2}[.,]\d{3}$/;
const TOTAL_LABEL = /^(totals|total:|sum|(.* )?(sub)?total)$/i;
const sureDecimalMark = (text) => (MAY_GROUP_THOUSANDS.test(text) ? undefined : NUMERAL.exec(text)?.[3]);

function expectation(cell) {
  if (cell.type === "text") return cell.room ? `text of at most ${counted(cell.room, "byte")}` : "text";
  if (cell.type === "bool") return "1 for yes or 0 for no";
  if (cell.type === "double") return "a number such as 0.629";
  return `a whole number from ${cell.least} to ${cell.most}`;
}

function readText(text, cell) {
  const bytes = new TextEncoder().encode(text);
  const room = cell.room || bytes.length + 1;
  if (bytes.length > room) {
    throw new Refusal(`${quoted(text)} is too long: it takes ${bytes.length} bytes, and there is room for ${room}.`);
  }
  const wrap = cell.least === "0" ? BigInt.asUintN : BigInt.asIntN;
  return Array.from({ length: room }, (_, at) => wrap(8, BigInt(bytes[at] ?? 0)));
}

/** Exact arithmetic, with one rounding: half a unit goes away from 0. */
function readReal(text, cell, decimalMark) {
  const [, sign, whole, mark, fraction = "", power = 0] = NUMERAL.exec(text) ?? [];
  if (whole === undefined) throw new Refusal(`${quoted(text)} is not ${expectation(cell)}.`);
  if (mark !== decimalMark && MAY_GROUP_THOUSANDS.test(text)) {
    throw new Refusal(
      `${quoted(text)} is ambiguous. Write ${text.replace(mark, "")} for thousands, or ${text}0 for decimals.`);
  }
  const exponent = Number(power) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(exponent));
  const scaled = BigInt(whole + fraction) << BigInt(cell.precision);
  const units = exponent >= 0 ? scaled * scale : (scaled + scale / 2n) / scale;
  if (units > BigInt(cell.most)) {
    const limit = (BigInt(cell.most) + 1n) >> BigInt(cell.precision);
    throw new Refusal(`${quoted(text)} is out of range: it must lie between -${limit} and ${limit}.`);
  }
  if (units === 0n && scaled !== 0n) {
    throw new Refusal(`${quoted(text)} is too small for this program to tell from 0. Write 0 if that will do.`);
  }
  return sign === "" || sign === "+" ? units : -units;
}

function readInteger(text, cell) {
  if (cell.type === "bool" && /^(true|false|yes|no)$/i.test(text)) return /^[ty]/i.test(text) ? 1n : 0n;
  const [, sign, digits] = /^([-−+]?)(\d+|0x[\da-f]+)(?:[.,]00?)?$/i.exec(text) ?? [];
  if (!digits) throw new Refusal(`${quoted(text)} is not ${expectation(cell)}.`);
  const value = sign === "" || sign === "+" ? BigInt(digits) : -BigInt(digits);
  if (value < BigInt(cell.least) || value > BigInt(cell.most)) {
    throw new Refusal(`${quoted(text)} is out of range: it must be ${expectation(cell)}.`);
  }
  return value;
}

/** The items of one cell, each an integer and whether it is private. */
function readCell(text, cell, decimalMark = ".") {
  const item = (value) => ({ value, isPrivate: cell.private });
  if (cell.type === "text") return readText(text, cell).map(item);
  if (text === "") throw new Refusal(`A value is missing: give ${expectation(cell)}.`);
  return [item(cell.type === "double" ? readReal(text, cell, decimalMark) : readInteger(text, cell))];
}

/** Cells in double quotes may hold the delimiter, and `""` for a quote. */
function splitLine(line, number, delimiter) {
  const cell = new RegExp(` *(?:"((?:[^"]|"")*)" *|([^${delimiter}]*))(${delimiter}|$)`, "gy");
  const cells = [];
  for (const [, inQuotes, bare, end] of (delimiter === " " ? line.trim() : line).matchAll(cell)) {
    if (/^"[^"]*$/.test(bare ?? "")) {
      throw new Refusal(`Line ${number} has a quote that is not closed. A value cannot go on over several lines.`);
    }
    cells.push((inQuotes?.replaceAll('""', '"') ?? bare).trim());
    if (end === "") break;
  }
  return cells;
}

/** The first mark that every line has, or else that any has. A row of one text is never split. */
function delimiterOf(text, input) {
  if (rowWidth(input) === 1 && input.cells[0].type === "text") return "\n";
  const lines = text.replace(/"[^"\n]*"/g, "x").split("\n").filter((line) => line.trim() !== "");
  const markOf = (quantifier) => ["\t", ";", ","].find((mark) => lines[quantifier]((line) => line.includes(mark)));
  return markOf("every") ?? markOf("some") ?? " ";
}

/** Drops a first row that names every column, and puts the others in the order of the fields. */
function followHeadings(rows, input) {
  if (rowWidth(input) !== input.cells.length) return rows;
  const fold = (name) => name.toLowerCase().replace(/[\s_\-.[\]]/g, "");
  const headings = rows[0].cells.map(fold);
  const columns = input.cells.map((cell) => headings.indexOf(fold(cell.name)));
  const holds = (row, cell) => row.cells.some((each) => fold(each) === fold(cell.name));
  const later = input.isRecord && rows.slice(1).find((row) => input.cells.every((cell) => holds(row, cell)));
  if (later) throw new Refusal(`Line ${later.line} has headings, which may only be on the first line.`);
  if (columns.every((at) => at === -1)) return rows;
  if (columns.includes(-1)) {
    throw new Refusal(`Line ${rows[0].line} has headings, but none is ${quoted(input.cells[columns.indexOf(-1)].name)}.`);
  }
  if (new Set(columns).size < columns.length || columns.some((at) => headings.lastIndexOf(headings[at]) !== at)) {
    throw new Refusal("Two columns have the same heading. Leave out the line of headings.");
  }
  requireWidth(rows, headings.length);
  return rows.slice(1).map(({ line, cells }) => ({ line, cells: columns.map((at) => cells[at]) }));
}

function requireWidth(rows, width) {
  const row = rows.find(({ cells }) => cells.length !== width);
  if (row) throw new Refusal(`Line ${row.line} has ${counted(row.cells.length, "value")}, but needs ${width}.`);
}

/** A list is one row or one column, since `1,5` on each line may be decimals. */
function asColumn(rows, input, delimiter) {
  const widest = rows.find(({ cells }) => cells.length > 1);
  if (widest && rows.length > 1 && delimiter !== " ") {
    throw new Refusal(
      `Line ${widest.line} has ${counted(widest.cells.length, "value")}. ` +
      "Give one value on each line, or all on one line, with a point for decimals.");
  }
  return rows.flatMap(({ line, cells }) => cells.map((cell) => ({ line, cells: [cell] })));
}

/** The items of an array, from rows that were typed or pasted, and a few words on how many. */
function readRows(text, input, mostValues) {
  const delimiter = delimiterOf(text, input);
  if (isList(input) && input.cells[0].type === "double" && /^\s*[-−+]?\d+,\d+\s*$/.test(text)) {
    throw new Refusal(`${quoted(text.trim())} is ambiguous. Write a point for decimals, or a space between two values.`);
  }
  let rows = text.split("\n")
    .map((line, at) => ({ line: at + 1, cells: splitLine(line, at + 1, delimiter) }))
    .filter(({ cells }) => cells.some((cell) => cell !== ""));
  const totals = rows.slice(1).find(({ cells }) => cells.length > 1 && TOTAL_LABEL.test(cells[0]));
  if (totals) throw new Refusal(`Line ${totals.line} seems to hold totals, not data. Remove or rename it.`);
  if (rows.length > 0) rows = followHeadings(rows, input);
  if (isList(input)) rows = asColumn(rows, input, delimiter);
  requireWidth(rows, rowWidth(input));
  const size = counted(rows.length, isList(input) ? "value" : "row");
  if (rows.length === 0) throw new Refusal("There are no values here.");
  if (input.shape[0] !== 0 && rows.length !== input.shape[0]) {
    throw new Refusal(`This has ${size}, but needs exactly ${input.shape[0]}.`);
  }
  if (rows.length * input.rowSize > mostValues) {
    throw new Refusal(`This has more than the limit of ${counted(mostValues, "value")}.`);
  }

  const cellAt = (column) => input.cells[column % input.cells.length];
  const uses = (mark) =>
    rows.some(({ cells }) => cells.some((each, at) => cellAt(at).type !== "text" && sureDecimalMark(each) === mark));
  const decimalMark = uses(",") || (delimiter === ";" && !uses(".")) ? "," : ".";
  const items = rows.flatMap(({ line, cells }, row) => cells.flatMap((each, column) => {
    try {
      return readCell(each, cellAt(column), decimalMark);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const place = isList(input)
        ? `Value ${row + 1}`
        : `Line ${line}, ${input.isRecord ? cellAt(column).name : `value ${column + 1}`}`;
      throw new Refusal(`${place}: ${error.message}`);
    }
  }));
  return { items, size };
}
