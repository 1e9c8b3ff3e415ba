// What an owner has entered for one input: rows of texts. It knows nothing of the page.

const MOST_PROBLEMS = 1000;
const MOST_TITLES = 10;

class Sheet {
  constructor(input) {
    this.input = input;
    this.width = input.columns.length * input.repeats;
    this.clear();
  }

  clear() {
    this.rows = [];
    /** Rows that may be no data, each with the columns that came with it. */
    this.doubts = [];
    this.hasNoRows = false;
    /** Empty cells are problems once the owner has pasted, or tried to save. */
    this.isStrict = false;
    this.note = "";
  }

  column(at) {
    return this.input.columns[at % this.input.columns.length];
  }

  title(at) {
    const { name, label } = this.column(at);
    const repeat = Math.floor(at / this.input.columns.length) + 1;
    if (this.input.repeats === 1) return label || name;
    return this.input.isRecord ? `${label || name} ${repeat}` : `${this.input.isOneHot ? "Choice" : "Value"} ${repeat}`;
  }

  text(row, at) {
    return this.rows[row]?.[at]?.trim() ?? "";
  }

  set(row, at, text) {
    while (this.rows.length <= row) this.rows.push([]);
    this.rows[row][at] = text;
    this.hasNoRows = false;
  }

  choose(row, chosen) {
    for (let at = 0; at < this.width; at++) this.set(row, at, at === chosen ? "1" : "0");
  }

  /** Up to the last row that has anything. */
  get filledRows() {
    return this.rows.findLastIndex((row) => row.some((text) => text.trim())) + 1;
  }

  get rowCount() {
    return this.input.rows || this.filledRows;
  }

  get isGiven() {
    return this.hasNoRows || this.filledRows > 0;
  }

  /** The column of the 1 in a row of a `one_hot` input, or -1 unless it is a single 1 among zeros. */
  chosen(row) {
    const values = Array.from({ length: this.width }, (_, at) =>
      (refusalOf(this.text(row, at), this.column(at)) ? undefined : readNumber(this.text(row, at), this.column(at))));
    return values.filter((value) => value !== 0n).length === 1 ? values.indexOf(1n) : -1;
  }

  /** Each has a `row`, a column `at`, a `message` and perhaps an `excuse`. */
  problemsOf(row) {
    const isEmpty = isBlank(this.rows[row]);
    const isDue = this.isStrict && row < this.rowCount;
    const whole = (message) => [{ row, at: 0, message, isWhole: true }];
    if (isEmpty && !isDue) return [];
    if (isEmpty && this.input.rows === 0) return whole("This row is empty. Fill it in, or remove it.");
    if (this.input.isOneHot) return this.chosen(row) === -1 ? whole("Choose exactly one.") : [];
    const problems = [];
    for (let at = 0; at < this.width; at++) {
      const text = this.text(row, at);
      const refusal = (text !== "" || isDue) && refusalOf(text, this.column(at));
      if (refusal) problems.push({ row, at, ...refusal });
    }
    return problems;
  }

  problems() {
    const problems = [];
    const count = this.rowCount;
    for (let row = 0; row < count && problems.length < MOST_PROBLEMS; row++) {
      for (const problem of this.problemsOf(row)) problems.push(problem);
    }
    return problems;
  }

  /** Calls `take` with each cell's integers and its column. There must be no problems. */
  forEachCell(take) {
    for (let row = 0, count = this.rowCount; row < count; row++) {
      for (let at = 0; at < this.width; at++) take(readCell(this.text(row, at), this.column(at)), this.column(at));
    }
  }

  removeRow(row) {
    const [removed] = this.rows.splice(row, 1);
    this.doubts = this.doubts.filter((doubt) => doubt.row !== removed);
  }

  /** Answers the first doubt. If its row is no data, the cells that were pasted under it move up. */
  settle(isData) {
    const { row, columns } = this.doubts.shift();
    if (isData) return;
    const first = this.rows.indexOf(row);
    for (let index = first; index < this.rows.length; index++) {
      for (const at of columns) this.rows[index][at] = this.text(index + 1, at);
    }
    for (const doubt of this.doubts) {
      const index = this.rows.indexOf(doubt.row);
      if (index > first) doubt.row = this.rows[index - 1];
    }
  }

  /** The pasted rows under their header, if they have one, with the columns that it puts them in. */
  followHeadings(rows) {
    if (this.input.repeats > 1) return undefined;
    for (const [index, header] of rows.slice(0, Math.min(MOST_TITLES, rows.length - 1)).entries()) {
      const places = placesOf(this.input.columns, header);
      const columns = places.flatMap((place, at) => (place === -1 ? [] : [at]));
      const isWhole = columns.length === this.width && new Set(places).size === this.width;
      // Only a row wider than those above it can be under titles.
      const isUnderTitles = rows.slice(0, index).every((row) => row.filter((text) => text).length < header.length);
      if (!isUnderTitles || !(isWhole || (columns.length === header.length && index === 0))) continue;
      const body = rows.slice(index + 1);
      const long = body.findIndex((row) => !isBlank(row.slice(header.length)));
      if (long !== -1) throw new Refusal(`Its row ${index + long + 2} has more cells than there are headings.`);
      const others = header.filter((text, place) => text && !places.includes(place));
      const note = `Columns were matched by their headings${index > 0 ? ", and the titles above them left out" : ""}.` +
        (others.length > 0 ? ` Not used: ${quoted(others.join(", "))}.` : "");
      return { body, columns, places: columns.map((at) => places[at]), note };
    }
    return undefined;
  }

  /** Fills cells from `row` and column `first` on, or throws a refusal and changes nothing. */
  paste(pasted, delimiter, row, first) {
    const isAcross = pasted.length === 1 && this.width === 1 && this.input.rows !== 1;
    const rows = isAcross ? pasted[0].map((text) => [text]) : pasted;
    const headed = this.followHeadings(rows);
    const width = rows.reduce((most, cells) => Math.max(most, cells.findLastIndex((text) => text) + 1), 1);
    if (!headed && first + width > this.width) {
      throw new Refusal(`It has ${counted(width, "column")}, but there is room for ${this.width - first}. ` +
        "Copy only the columns that are asked for.");
    }
    const inOrder = Array.from({ length: width }, (_, place) => place);
    const { body = rows, places = inOrder, columns = inOrder.map((place) => first + place), note = "" } = headed ?? {};
    const most = this.input.rows || Math.floor(this.input.mostValues / this.input.rowSize);
    if (row + body.length > most) {
      throw new Refusal(`It has ${counted(body.length, "row")}, but there is room for ${counted(most - row, "row")}.`);
    }
    const cells = body.map((each) => places.map((place) => each[place] ?? ""));
    const columnAt = (place) => this.column(columns[place]);
    const questions = [
      ...(!headed && mayBeHeadings(cells, columnAt) ? [[0, "a heading"]] : []),
      ...(this.input.rows === 0 && !this.input.isOneHot ? findTotals(body) : []).map((at) => [at, "a row of totals"]),
    ];
    settleDecimalMarks(cells, delimiter, (place) => holdsReals(columnAt(place)));

    // A table or a column from the top takes the place of what was there.
    if (row === 0 && cells.length > 1) {
      for (const each of this.rows) for (const at of columns) each[at] = "";
      this.doubts = this.doubts.filter((doubt) => doubt.columns.some((at) => !columns.includes(at)));
    }
    cells.forEach((each, index) => each.forEach((text, place) => this.set(row + index, columns[place], text)));
    for (const [index, kind] of new Map(questions)) this.doubts.push({ row: this.rows[row + index], columns, kind });
    this.isStrict ||= columns.length === this.width;
    this.note = note;
  }
}
