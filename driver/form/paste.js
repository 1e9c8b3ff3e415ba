// From the clipboard to cells, and what is doubtful about them.

/** Cells in double quotes may hold the delimiter, line ends, and `""` for a quote. */
function splitTable(text, delimiter) {
  const cell = new RegExp(`(?: *"((?:[^"]|"")*)" *|([^${delimiter}\\n]*))([${delimiter}\\n]|$)`, "gy");
  const rows = [[]];
  for (const [, inQuotes, bare, end] of text.matchAll(cell)) {
    rows.at(-1).push((inQuotes?.replaceAll('""', '"') ?? bare).trim());
    if (end === "") break;
    if (end === "\n") rows.push([]);
  }
  while (rows.length > 0 && isBlank(rows.at(-1))) rows.pop();
  return rows;
}

const isBlank = (row) => !row?.some((text) => text);

/** Spreadsheets put tabs between cells. Other marks count only if they give `width` columns, and cannot be in numbers. */
function readClipboard(text, width) {
  const lines = text.replace(/\r\n?/g, "\n");
  const isNumber = (line) => !line.includes(",") || NUMERAL.test(line.trim()) || /^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(line.trim());
  for (const delimiter of lines.includes("\t") || width === 1 ? [] : [";", ","]) {
    const rows = splitTable(lines, delimiter);
    if (rows.at(-1)?.length >= width && (delimiter === ";" || !lines.split("\n").every(isNumber))) return { rows, delimiter };
  }
  return { rows: splitTable(lines, "\t"), delimiter: "\t" };
}

const headingKey = (name) => name.toLowerCase().replace(/[\s_\-.[\]]/g, "");

/** The place in `row` of the heading of each column, or -1. */
function placesOf(columns, row) {
  const keys = row.map(headingKey);
  const withoutUnits = row.map((text) => headingKey(text.replace(/(\(| \[).*[)\]]$/, "")));
  return columns.map(({ name, label }) => {
    for (const [headings, wanted] of [[keys, name], [withoutUnits, name], [keys, label], [withoutUnits, label]]) {
      const place = wanted ? headings.indexOf(headingKey(wanted)) : -1;
      if (place === -1) continue;
      if (headings.lastIndexOf(headings[place]) !== place) throw new Refusal(`Two columns are called ${quoted(wanted)}.`);
      return place;
    }
    return -1;
  });
}

/** Gives numbers the point that the rest of the paste shows to be meant, so that each can be read alone. */
function settleDecimalMarks(rows, delimiter, isReal) {
  const marks = new Set(rows.flatMap((row) => row.filter((_, at) => isReal(at)).map(sureDecimalMark)));
  marks.delete(undefined);
  const usual = { ",": ".", ";": "," }[delimiter];
  const mark = marks.size === 0 ? usual : marks.size === 1 && [...marks][0];
  for (const row of rows) {
    row.forEach((text, at) => {
      if (!isReal(at) || !mark || NUMERAL.exec(text)?.[3] !== mark) return;
      row[at] = text.replace(",", ".");
      if (MAY_GROUP_THOUSANDS.test(text)) row[at] = `${row[at]}0`.replace(/\.?00+$/, "");
    });
  }
}

const numberIn = (text = "") => (NUMERAL.test(text) ? Number(text.replace(",", ".").replace("−", "-")) : NaN);

/** Whether `row` holds the sums of `others`, and not as 1, 2, 3 does by chance. */
function sumsUp(row, others) {
  const hasGap = others[0].some((_, at) => !row[at] && others.every((other) => other[at]));
  return row.some((text, at) => {
    const addends = others.map((other) => numberIn(other[at])).filter((number) => number);
    const [sum, total] = [addends.reduce((left, right) => left + right, 0), numberIn(text)];
    const decimals = NUMERAL.exec(text)?.[4]?.length ?? 0;
    const slack = Math.abs(total) * 1e-12 + (decimals > 1 ? 10 ** -decimals * Math.sqrt(addends.length) : 0);
    if (addends.length < 2 || !(Math.abs(sum - total) <= slack)) return false;
    const keepsStep = Math.abs(2 * addends.at(-1) - addends.at(-2) - total) <= slack;
    return hasGap || (!keepsStep && Math.abs(total) * 10 ** decimals >= 10);
  });
}

/** The indices of the rows that may hold totals. */
function findTotals(rows) {
  const isLabelled = (row) => row.length > 1 && /total|^sum$/i.test(row.find((text) => text) ?? "");
  const found = new Set(rows.flatMap((row, at) => (isLabelled(row) ? [at] : [])));
  if (rows.length > 2 && sumsUp(rows.at(-1), rows.slice(0, -1))) found.add(rows.length - 1);
  if (rows.length > 3 && sumsUp(rows[0], rows.slice(1))) found.add(0);
  return [...found];
}

/** Whether a first row that names no column may be headings all the same. */
function mayBeHeadings(rows, columnAt) {
  const [first] = rows;
  const isYears = (row) => row.every((text) => /^(19[5-9]|20[0-4])\d$/.test(text));
  const isText = (at) => columnAt(at).type === "text";
  const isWord = (text, at) => isText(at) || (/\p{L}/u.test(text) && refusalOf(text, columnAt(at)));
  return rows.length > 1 && !isBlank(first) && (first.every(isWord) || rows.findLastIndex(isYears) === 0 ||
    (first.length > 2 && first.every((text, at) => text === String(at))));
}
