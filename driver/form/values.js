// From the text of one cell to its integers, by the rules of `secc encrypt`. `form.cpp` describes the columns.

/** Why a text cannot be used. `excuse` is what an owner may say to have it taken all the same. */
class Refusal {
  constructor(message, excuse) {
    Object.assign(this, { message, excuse });
  }
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const quoted = (text) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

const NUMERAL = /^([-−+]?)(?=[.,]?\d)(\d*)(?:([.,])(\d*))?(?:(e)([-+]?\d{1,4}))?$/i;
const HEXADECIMAL = /^([-−+]?)(0x[\da-f]+)$/i;
const MAY_GROUP_THOUSANDS = /^[-−+]?[1-9]\d{0,2}[.,]\d{3}$/;
const UTF8 = new TextEncoder();

const sureDecimalMark = (text) => (MAY_GROUP_THOUSANDS.test(text) || /[.,]$/.test(text) ? undefined : NUMERAL.exec(text)?.[3]);
const withSign = (sign, magnitude) => (sign === "" || sign === "+" ? magnitude : -magnitude);
const holdsReals = ({ type }) => type === "double" || type === "float";
const rangeOf = ({ least, most }) => `from ${least} to ${most}`;

function expectation(column) {
  if (column.type === "text") return column.room > 1 ? `text of up to ${counted(column.room - 1, "character")}` : "text";
  if (column.choices.length > 0) return "one of the choices";
  if (holdsReals(column)) return "a number, such as 12.5";
  if (column.bits <= 16) return `a whole number ${rangeOf(column)}`;
  return "a whole number, in digits only";
}

function readText(text, column) {
  const bytes = UTF8.encode(text);
  const room = column.room || bytes.length + 1;
  const tooLong = `${quoted(text)} is too long: there is room for ${counted(Math.max(room - 1, 1), "character")}` +
    (bytes.length > text.length ? ", and a letter such as é counts as two or more." : ".");
  if (bytes.length > room) throw new Refusal(tooLong);
  // With no final zero, a string function would fault on it.
  if (bytes.length === room && room > 1 && !column.isExcused) {
    throw new Refusal(tooLong, `I was asked for a code of exactly ${room}`);
  }
  const values = new (column.least === "0" ? Uint8Array : Int8Array)(room);
  values.set(bytes);
  return values;
}

const fractionBits = ({ bits }) => (bits === 32 ? 23n : 52n);
const infinityBits = (column) => BigInt(column.most) + 1n - (1n << fractionBits(column));
const withSignBit = (sign, size, column) => (withSign(sign, 1n) < 0n ? size + BigInt(column.least) : size);

/** The bits of the IEEE number that is nearest to a fraction. A tie goes to the even one. */
function floatBits(above, below, column) {
  if (above === 0n) return 0n;
  const places = fractionBits(column);
  const least = column.bits === 32 ? -149n : -1074n;
  const inUnits = (unit) => (unit < 0n ? [above << -unit, below] : [above, below << unit]);
  let unit = BigInt(above.toString(2).length - below.toString(2).length) - places;
  if (inUnits(unit)[0] < inUnits(unit)[1] << places) unit -= 1n;
  if (unit < least) unit = least;
  const [top, bottom] = inUnits(unit);
  const whole = top / bottom;
  return ((unit - least) << places) + whole + BigInt(2n * (top % bottom) + (whole & 1n) > bottom);
}

/** Exact arithmetic, with one rounding: half a unit goes away from 0. */
function readReal(text, column, sign, digits, exponent) {
  const scale = 10n ** BigInt(Math.abs(exponent));
  if (column.precision === 0) {
    const size = exponent >= 0 ? floatBits(digits * scale, 1n, column) : floatBits(digits, scale, column);
    if (size >= infinityBits(column)) throw new Refusal(`${quoted(text)} is too large for this program.`);
    return withSignBit(sign, size, column);
  }
  const scaled = digits << BigInt(column.precision);
  const units = exponent >= 0 ? scaled * scale : (scaled + scale / 2n) / scale;
  if (units > BigInt(column.most)) throw new Refusal(`${quoted(text)} is too large for this program.`);
  return withSign(sign, units);
}

function readInteger(text, column, sign, digits, exponent) {
  const scale = 10n ** BigInt(Math.abs(exponent));
  if (exponent < 0 && digits % scale !== 0n) throw new Refusal(`${quoted(text)} is not a whole number.`);
  const value = withSign(sign, exponent < 0 ? digits / scale : digits * scale);
  if (value < BigInt(column.least) || value > BigInt(column.most)) {
    throw new Refusal(`${quoted(text)} is out of range: it must be ${rangeOf(column)}.`);
  }
  return value;
}

/** The exact name wins. Otherwise letter case does not count, and a label serves too. */
function choiceNamed(text, { choices, bits }) {
  const word = text.toLowerCase();
  const exact = choices.find(({ name }) => name === text);
  const alike = choices.filter(({ name, label }) => [name, label].some((each) => each.toLowerCase() === word));
  if (bits === 1 && /^(true|false)$/.test(word)) return choices[word === "true" ? 0 : 1];
  return exact ?? (alike.every(({ value }) => value === alike[0].value) ? alike[0] : undefined);
}

function readNumber(text, column) {
  if (text === "") throw new Refusal(column.choices.length > 0 ? "Make a choice." : "This needs a value.");
  const read = holdsReals(column) ? readReal : readInteger;
  const special = read === readReal && column.precision === 0 && /^([-+]?)(?:inf|infinity|(nan))$/i.exec(text);
  if (special) {
    return withSignBit(special[1], infinityBits(column) + (special[2] ? 1n << (fractionBits(column) - 1n) : 0n), column);
  }
  const hexadecimal = HEXADECIMAL.exec(text);
  if (hexadecimal) return read(text, column, hexadecimal[1], BigInt(hexadecimal[2]), 0);
  const [, sign, whole, mark, fraction = "", letter, power = 0] = NUMERAL.exec(text) ?? [];
  if (whole === undefined || (whole === "" && read === readInteger)) {
    const choice = choiceNamed(text, column);
    if (choice) return BigInt(choice.value);
    const advice = /\d[\s.,'’]+\d/.test(text) ? " Give one number, with no marks or spaces between thousands." : "";
    throw new Refusal(`${quoted(text)} is not ${expectation(column)}.${advice}`);
  }
  if (MAY_GROUP_THOUSANDS.test(text)) {
    const decimals = `${text.replace(",", ".")}0`.replace(/\.?00+$/, "");
    throw new Refusal(`${quoted(text)} can be read in two ways. Write ${text.replace(mark, "")} for thousands` +
      (read === readReal ? `, or ${decimals} for decimals.` : "."));
  }
  const value = read(text, column, sign, BigInt(whole + fraction), Number(power) - fraction.length);
  // R writes `1e+05` where that is shorter, and exact. Spreadsheets round with `E`, and C to six digits.
  const size = whole.length + Number(power);
  const isFromR = letter === "e" && text.length - sign.length < size && /^(\d{0,3}[1-9])?$/.test(fraction);
  if (read === readInteger && letter && size > (isFromR ? 15 : whole.length + fraction.length)) {
    throw new Refusal(`${quoted(text)} may have been rounded. Write out all its digits.`);
  }
  return value;
}

const readCell = (text, column) => (column.type === "text" ? readText(text, column) : [readNumber(text, column)]);

/** The refusal of a cell, if it has one. */
function refusalOf(text, column) {
  try {
    readCell(text, column);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
