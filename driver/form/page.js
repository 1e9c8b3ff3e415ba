// The author's words, and the button that saves one file.

const program = JSON.parse(byId("program").textContent);
const programName = program.name.replace(/\.sce$/i, "");
const views = program.inputs.map((input) => viewOf(input, program.inputs.length > 1, withdrawFile));
/** The name of the last file that was saved. */
let savedName;

function setStatus(text, isError = false) {
  Object.assign(byId("status"), { textContent: text, className: isError ? "error" : "" });
}

/** A file that was made earlier no longer matches the fields. */
function withdrawFile() {
  URL.revokeObjectURL(byId("download").href);
  byId("done").hidden = true;
  byId("save").disabled = false;
  setStatus("");
}

function durationOf(seconds) {
  return seconds < 90 ? counted(Math.ceil(seconds / 5) * 5, "second") : counted(Math.round(seconds / 60), "minute");
}

/** The pace of the last few seconds tells the time left. */
function progressBar() {
  const marks = [{ time: performance.now(), done: 0 }];
  return (done, total) => {
    const time = performance.now();
    marks.push({ time, done });
    while (time - marks[1].time > 3000) marks.shift();
    const seconds = ((total - done) * (time - marks[0].time)) / (done - marks[0].done) / 1000;
    Object.assign(byId("progress"), { max: total, value: done });
    byId("time-left").textContent = `About ${durationOf(seconds)} left`;
  };
}

async function encryptWithProgress(sheets) {
  const canceller = new AbortController();
  const setBusy = (isBusy) => {
    byId("inputs").disabled = byId("save").disabled = isBusy;
    byId("working").hidden = !isBusy;
    byId("actions").classList.toggle("busy", isBusy);
  };
  byId("cancel").onclick = () => canceller.abort(new Error("you cancelled it."));
  byId("progress").removeAttribute("value");
  byId("time-left").textContent = "";
  setBusy(true);
  setStatus("Encrypting…");
  byId("status").focus({ preventScroll: true });
  try {
    return await encFile(program, sheets, progressBar(), canceller.signal);
  } finally {
    setBusy(false);
  }
}

async function save() {
  const given = views.filter(({ sheet }) => sheet.isGiven);
  const [faulty] = (views.length === 1 ? views : given).filter((view) => view.check());
  if (faulty) {
    setStatus("Nothing was saved: see what is marked above.", true);
    return faulty.showProblem();
  }
  if (given.length === 0) throw new Error("fill in the form first.");
  const file = await encryptWithProgress(given.map(({ sheet }) => sheet));

  // Owners' files often meet in one folder, so each gets a name of its own.
  const name = `${programName}-${hexadecimal(randomBytes(4))}.enc`;
  const titles = (some) => some.map(({ sheet: { input } }) => quoted(input.label || input.name)).join(", ");
  const others = views.filter((view) => !given.includes(view));
  byId("save").disabled = true;
  byId("file-name").textContent = name;
  byId("contents").textContent = others.length > 0 ? `It holds ${titles(given)}. Left for others: ${titles(others)}.` : "";
  byId("earlier").textContent = savedName ? `If it replaces ${savedName}, do not hand that one in: both would count.` : "";
  savedName = name;
  Object.assign(byId("download"), { href: URL.createObjectURL(file), download: name }).click();
  setStatus("Saved.");
  byId("done").hidden = false;
  byId("done").focus({ preventScroll: true });
  byId("done").scrollIntoView({ block: "nearest" });
}

document.title = byId("title").textContent = program.title || `Your data for ${programName}`;
byId("instructions").textContent = byId("reminder").textContent = program.instructions;
byId("shared").hidden = views.length === 1;
byId("open-fields").hidden = program.inputs.every(({ columns }) => columns.every((column) => column.private));
Object.assign(byId("fingerprint"), { textContent: program.shortFingerprint, title: program.fingerprint });
byId("key-size").textContent = `(${program.keyBits} bits)`;
byId("short-key").hidden = !program.isKeyShort;
byId("inputs").append(...views.map(({ box }) => box));

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!byId("save").disabled) save().catch((error) => setStatus(`Nothing was saved: ${error.message}`, true));
});
// Leaving a field may show a message, which would move a button from under the pointer.
byId("form").addEventListener("mousedown", (event) => {
  if (event.target.closest("button, .choice")) event.preventDefault();
});
// The second click of a double click would land on whatever the first has put there.
byId("form").addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, a")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

if (!window.isSecureContext) {
  byId("inputs").disabled = byId("save").disabled = true;
  setStatus("Anyone on the network could have changed this page. Open it from a file, or over https.", true);
}
