// The controls of one input. Names and typed values only ever become text nodes.

const MOST_SEPARATE_FIELDS = 40;
const MOST_RADIO_BUTTONS = 12;
const ROWS_IN_PAGE = 20;
const MOST_COLUMNS_SHOWN = 1024;

const byId = (id) => document.getElementById(id);
const range = (count) => Array.from({ length: count }, (_, at) => at);
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick, properties = {}) => element("button", { type: "button", onclick, ...properties }, text);

function badge(columns) {
  const hidden = columns.filter((column) => column.private).length;
  const words = hidden === columns.length ? "encrypted" : hidden === 0 ? "not encrypted" : "partly encrypted";
  return element("span", { className: `badge ${hidden === columns.length ? "private" : "open"}` }, words);
}

/** Leaves children that say the same, since the keyboard may be on its way to one of them. */
function update(parent, children) {
  if (parent.textContent !== children.map((child) => child.textContent).join("")) parent.replaceChildren(...children);
}

function reveal(target) {
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "center", inline: "center" });
}

/** What fields and a grid have in common. `onEdit` hears of each change. */
class View {
  constructor(sheet, isOptional, onEdit) {
    const { name, label, columns } = sheet.input;
    Object.assign(this, { sheet, isOptional, onEdit, id: `input-${name}` });
    this.message = element("div", { id: `${this.id}-summary`, className: "summary", tabIndex: -1 });
    this.message.setAttribute("aria-live", "polite");
    this.body = element("div", {});
    this.clearer = button("Clear", () => this.edit(() => sheet.clear()), { id: `${this.id}-clear` });
    this.box = element("fieldset", { className: "input" },
      element("legend", { id: `${this.id}-title` }, label || name, " ", badge(columns)), this.message, this.body);
  }

  /** Makes a change that calls for new controls, and keeps the keyboard where it was. */
  edit(change) {
    const focused = document.activeElement.id;
    change();
    this.onEdit();
    this.draw();
    (byId(focused)?.offsetParent ? byId(focused) : this.message).focus({ preventScroll: true });
  }

  /** Makes a change that a control already shows. */
  typed(change) {
    change();
    this.refusal = undefined;
    this.onEdit();
  }

  onPaste(event, row, at) {
    const { rows, delimiter } = readClipboard(event.clipboardData.getData("text/plain"), this.sheet.width);
    if (rows.length === 0 || (rows.length === 1 && rows[0].length === 1 && event.target.oninput)) return;
    event.preventDefault();
    this.edit(() => {
      try {
        this.refusal = undefined;
        this.sheet.paste(rows, delimiter, row, at);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.refusal = `Nothing was pasted. ${error.message}`;
      }
    });
    this.message.scrollIntoView({ block: "nearest" });
  }

  heading(at) {
    const { sheet } = this;
    if (sheet.width === 1 && !sheet.input.isRecord) return ["Value"];
    const isMixed = sheet.input.columns.some((column) => column.private !== sheet.column(0).private);
    return [sheet.title(at), ...(isMixed ? [" ", badge([sheet.column(at)])] : [])];
  }

  textBox(row, at) {
    const column = this.sheet.column(at);
    const box = element("input", {
      value: this.sheet.text(row, at),
      className: column.type === "text" ? "text" : "number",
      // A phone's keypad for numbers may lack the minus sign, and a spelling checker may send text to a server.
      inputMode: column.type !== "text" && column.least === "0" ? "numeric" : "text",
      spellcheck: false,
      autocapitalize: "off",
      oninput: () => this.typed(() => this.sheet.set(row, at, box.value)),
      onchange: () => this.mark(),
    });
    return box;
  }

  /** The value of a cell with choices, as those spell it; or else its text. */
  choiceIn(row, at) {
    const [text, column] = [this.sheet.text(row, at), this.sheet.column(at)];
    return refusalOf(text, column) ? text : String(readNumber(text, column));
  }

  dropDown(row, at) {
    const [value, { choices }] = [this.choiceIn(row, at), this.sheet.column(at)];
    const others = ["", ...(value === "" || choices.some((choice) => choice.value === value) ? [] : [value])];
    const list = element("select", {}, ...others.map((text) => new Option(text, text)),
      ...choices.map((choice) => new Option(choice.label || choice.name, choice.value)));
    list.onchange = () => {
      this.typed(() => this.sheet.set(row, at, list.value));
      this.mark();
    };
    return Object.assign(list, { value });
  }

  radio(name, checked, choose) {
    const onchange = () => {
      this.typed(choose);
      this.mark();
    };
    return element("input", { type: "radio", name, checked, onchange });
  }

  /** A problem in words, with its excuse as a button. */
  describe({ at, message, excuse }, prefix = "") {
    const accept = () => this.edit(() => (this.sheet.column(at).isExcused = true));
    return element("p", { className: "error" }, prefix, message, ...(excuse ? [" ", button(excuse, accept)] : []));
  }

  /** Shows all problems, and goes to the first. Gives whether there is any. */
  check() {
    this.sheet.isStrict = true;
    this.refusal = undefined;
    this.mark();
    return this.sheet.doubts.length > 0 || this.sheet.problems().length > 0;
  }
}

/** A single row: a field for each value, or one choice among them. */
class Fields extends View {
  draw() {
    const { sheet } = this;
    this.fields = sheet.input.isOneHot ? [this.oneHotField()] : range(sheet.width).map((at) => this.field(at));
    this.body.replaceChildren(...this.fields.map(({ box }) => box), ...(this.isOptional ? [this.clearer] : []));
    this.mark();
  }

  radioGroup(options) {
    return element("div", { role: "radiogroup" },
      ...options.map(([title, radio]) => element("label", { className: "choice" }, radio, title)));
  }

  oneHotField() {
    const chosen = this.sheet.chosen(0);
    return this.wrap(this.id, undefined, "Choose one.", this.radioGroup(range(this.sheet.width).map((at) =>
      [this.sheet.title(at), this.radio(this.id, at === chosen, () => this.sheet.choose(0, at))])));
  }

  field(at) {
    const { sheet } = this;
    const column = sheet.column(at);
    const id = sheet.width === 1 ? this.id : `${this.id}.${sheet.input.repeats === 1 ? column.name : at}`;
    const title = sheet.width === 1 && !sheet.input.isRecord ? undefined : at;
    if (column.choices.length === 0) return this.wrap(id, title, sentence(expectation(column)), this.textBox(0, at), at);
    const value = this.choiceIn(0, at);
    const isListed = value === "" || column.choices.some((choice) => choice.value === value);
    if (column.choices.length > MOST_RADIO_BUTTONS || !isListed) return this.wrap(id, title, "", this.dropDown(0, at));
    return this.wrap(id, title, "", this.radioGroup(column.choices.map((choice) =>
      [choice.label || choice.name, this.radio(id, choice.value === value, () => sheet.set(0, at, choice.value))])));
  }

  /** `title` is the column that names the field, unless the input does. */
  wrap(id, title, hint, control, pastesAt) {
    const message = element("div", { id: `${id}-message` });
    const label = title === undefined ? [] : [element("label", { id: `${id}-label`, htmlFor: id, className: "name" }, ...this.heading(title))];
    message.setAttribute("aria-live", "polite");
    control.id = id;
    control.setAttribute("aria-labelledby", label[0]?.id ?? `${this.id}-title`);
    control.setAttribute("aria-describedby", `${id}-hint ${id}-message`);
    if (pastesAt !== undefined) control.onpaste = (event) => this.onPaste(event, 0, pastesAt);
    const box = element("div", { className: "field" },
      ...label, element("p", { id: `${id}-hint`, className: "hint" }, hint), control, message);
    return { box, control, message };
  }

  mark() {
    const problems = this.sheet.problemsOf(0);
    this.fields.forEach(({ control, message }, at) => {
      const problem = problems.find((each) => each.at === at);
      control.setAttribute("aria-invalid", Boolean(problem));
      update(message, problem ? [this.describe(problem)] : []);
    });
    update(this.message, this.refusal ? [this.describe({ message: this.refusal })] : []);
  }

  showProblem() {
    const { control } = this.fields[this.sheet.problems()[0].at];
    reveal(control.querySelector("input") ?? control);
  }
}

/** Rows and columns, a page at a time. */
class Grid extends View {
  page = 0;

  get shownColumns() {
    return range(Math.min(this.sheet.width, MOST_COLUMNS_SHOWN));
  }

  /** With a spare row at the end, if there may be more. */
  get shownRows() {
    return this.sheet.input.rows || this.sheet.filledRows + 1;
  }

  draw() {
    const { sheet } = this;
    const headings = this.shownColumns.map((at) => element("th", { scope: "col" }, ...this.heading(at)));
    const each = sheet.input.isOneHot ? "Choose one in each row."
      : sheet.input.isRecord ? "" : `Each cell takes ${expectation(sheet.column(0))}.`;
    this.page = Math.min(this.page, Math.floor((this.shownRows - 1) / ROWS_IN_PAGE));
    this.lines = [];
    this.table = element("table", { id: this.id }, element("thead", {}, element("tr", {}, element("td", {}), ...headings)));
    this.table.setAttribute("aria-labelledby", `${this.id}-title`);
    this.table.classList.toggle("stacks", sheet.input.isRecord && sheet.width > 2 && sheet.width <= MOST_SEPARATE_FIELDS);
    this.pager = element("div", { className: "buttons" });
    // A phone can paste only into a text box.
    const takesText = !sheet.input.isOneHot && sheet.column(0).choices.length === 0;
    const target = takesText ? [] : [element("input", { id: `${this.id}-paste`, className: "text", placeholder: "Paste here",
      ariaLabel: "Paste cells here", onbeforeinput: (event) => event.preventDefault(), onpaste: (event) => this.onPaste(event, 0, 0) })];
    const hint = `Fill in the rows, or copy cells in a spreadsheet and paste them into the ${takesText ? "first cell" : "box"}. ${each}`;
    this.body.replaceChildren(element("p", { className: "hint" }, hint), ...target,
      element("div", { className: "scroller" }, this.table), this.pager);
    this.mark();
  }

  typed(change) {
    super.typed(change);
    this.addLines();
  }

  addLines() {
    const first = this.page * ROWS_IN_PAGE;
    while (this.lines.length < Math.min(ROWS_IN_PAGE, this.shownRows - first)) {
      this.lines.push(this.line(first + this.lines.length));
      this.table.append(this.lines.at(-1).body);
    }
  }

  line(row) {
    const { sheet } = this;
    const chosen = sheet.input.isOneHot ? sheet.chosen(row) : -1;
    const controls = this.shownColumns.map((at) => {
      const control = chosen !== -1 || (sheet.input.isOneHot && isBlank(sheet.rows[row]))
        ? this.radio(`${this.id}-${row}`, at === chosen, () => sheet.choose(row, at))
        : sheet.column(at).choices.length > 0 && !sheet.input.isOneHot ? this.dropDown(row, at) : this.textBox(row, at);
      control.setAttribute("aria-describedby", `${this.id}-${row + 1}-message`);
      return Object.assign(control, {
        id: `${this.id}-${row + 1}-${at + 1}`,
        ariaLabel: `Row ${row + 1}, ${sheet.title(at)}`,
        onpaste: (event) => this.onPaste(event, row, at),
        onkeydown: (event) => {
          if (event.key !== "Enter" || event.isComposing) return;
          event.preventDefault();
          if (row + 1 < this.shownRows) this.goTo(row + 1, at);
        },
      });
    });
    const remover = button("✕", () => this.edit(() => sheet.removeRow(row)),
      { id: `${this.id}-${row + 1}-remove`, className: "remove", title: "Remove this row", ariaLabel: `Remove row ${row + 1}` });
    const message = element("div", { id: `${this.id}-${row + 1}-message`, className: "row-message" });
    const body = element("tbody", {},
      element("tr", {}, element("th", { scope: "row" }, String(row + 1)),
        ...controls.map((control, at) => element("td", {}, element("span", { ariaHidden: true }, ...this.heading(at)), control)),
        element("td", {}, remover)),
      element("tr", {}, element("td", { colSpan: controls.length + 2 }, message)));
    return { row, body, controls, remover, message };
  }

  goTo(row, at) {
    if (Math.floor(row / ROWS_IN_PAGE) !== this.page) {
      this.page = Math.floor(row / ROWS_IN_PAGE);
      this.draw();
    }
    reveal(byId(`${this.id}-${row + 1}-${Math.min(at + 1, MOST_COLUMNS_SHOWN)}`));
  }

  mark() {
    const { sheet } = this;
    this.addLines();
    for (const { row, controls, remover, message } of this.lines) {
      const problems = sheet.problemsOf(row);
      controls.forEach((control, at) =>
        control.setAttribute("aria-invalid", problems.some((problem) => problem.at === at || problem.isWhole)));
      update(message, problems.slice(0, 3).map((problem) =>
        this.describe(problem, sheet.width > 1 && !problem.isWhole ? `${sheet.title(problem.at)}: ` : "")));
      remover.hidden = row >= sheet.filledRows;
    }
    update(this.message, this.summary());
    update(this.pager, this.pagerButtons());
  }

  summary() {
    const { sheet } = this;
    const [problems, doubt] = [sheet.problems(), sheet.doubts[0]];
    const parts = this.refusal ? [this.describe({ message: this.refusal })] : [];
    if (sheet.filledRows > 0) parts.push(element("p", {}, `${counted(sheet.filledRows, "row")}. ${sheet.note}`));
    if (doubt) {
      const cells = quoted(doubt.columns.map((at) => doubt.row[at]).filter((text) => text).join(" · "));
      const answer = (text, isData) => button(text, () => this.edit(() => sheet.settle(isData)), { id: `${this.id}-${isData ? "keep" : "drop"}` });
      parts.push(element("div", { className: "question" },
        element("p", {}, `Is row ${sheet.rows.indexOf(doubt.row) + 1}, ${cells}, ${doubt.kind}?`),
        element("div", { className: "buttons" }, answer("Yes, leave it out", false), answer("No, it is data", true))));
    } else if (problems.length > 0) {
      const count = `${counted(problems.length, "problem")}${problems.length >= MOST_PROBLEMS ? " or more" : ""}`;
      parts.push(element("p", { className: "error" }, `${count}, marked below. `,
        button(`Go to row ${problems[0].row + 1}`, () => this.showProblem(), { id: `${this.id}-first` })));
    }
    return parts;
  }

  pagerButtons() {
    const { sheet } = this;
    const turn = (text, row) => button(text, () => this.goTo(Math.min(row, this.shownRows - 1), 0));
    const first = this.page * ROWS_IN_PAGE;
    const none = element("input", { type: "checkbox", id: `${this.id}-none`, checked: sheet.hasNoRows,
      onchange: () => this.typed(() => (sheet.hasNoRows = none.checked && sheet.filledRows === 0)) });
    if (sheet.filledRows === 0 && sheet.input.rows === 0) return [element("label", { className: "hint" }, none, " I have no rows to give")];
    return [
      ...(first > 0 ? [turn("First rows", 0), turn("Earlier rows", first - ROWS_IN_PAGE)] : []),
      ...(first + ROWS_IN_PAGE < this.shownRows ? [turn("Later rows", first + ROWS_IN_PAGE), turn("Last rows", Infinity)] : []),
      this.clearer,
    ];
  }

  showProblem() {
    if (this.sheet.doubts.length > 0) return reveal(this.message);
    const [{ row, at }] = this.sheet.problems();
    this.goTo(row, at);
  }
}

function viewOf(input, isOptional, onEdit) {
  const sheet = new Sheet(input);
  const hasFields = input.rows === 1 && (sheet.width <= MOST_SEPARATE_FIELDS || input.isOneHot);
  const view = new (hasFields ? Fields : Grid)(sheet, isOptional, onEdit);
  view.draw();
  return view;
}
