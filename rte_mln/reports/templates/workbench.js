// Asking the server. A verdict is shown only while the form holds the very text that it is for.
let running, chosenReading;

function say(words) {
  byId("status").textContent = words;
}

function changed() {
  clearTimeout(pause);
  running?.abort();
  // The claim that is being corrected is chosen again after the next check.
  chosenReading = correction && (byId("result").querySelector(".detail:not([hidden])")?.dataset.reading ?? chosenReading);
  byId("result").replaceChildren();
  byId("effect").replaceChildren();
  say("Not checked yet.");
  keepForm();
}

async function post(path, body, type, signal) {
  const headers = {"Content-Type": type}, token = byId("token").value.trim().replace(/^bearer /i, "");
  if (/[^ -~]/.test(token)) throw {message: "That token is wrong."};
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(path, {method: "POST", headers, body, signal}).catch(() => {
    throw {message: "The server does not answer. Is rte-mln serve still running?"};
  });
  if (response.status === 401) {
    byId("token-field").hidden = false;
    byId("token").focus();
    throw {message: token ? "That token is wrong." : "Enter the server's token."};
  }
  if (response.ok) return response;
  // A proxy's own errors are no JSON.
  const reply = await response.json().catch(() => ({}));
  throw reply.error ?? {message: `The server could not answer (status ${response.status}). Try again.`};
}

function clearErrors() {
  for (const error of document.querySelectorAll(".error")) error.replaceChildren();
  for (const field of document.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
}

function showError({message, place, line, column}) {
  const name = (place ?? "").split(".")[0];
  const shown = byId(`${name}-error`) ?? byId("general-error");
  const sentence = message[0].toUpperCase() + message.slice(1);
  shown.textContent = line ? `Line ${line}: ${message}` : sentence;
  if (!FIELDS.includes(name)) return;
  byId(name).ariaInvalid = "true";
  if (line) {
    const excerpt = document.createElement("pre");
    excerpt.textContent = byId(name).value.split("\n")[line - 1] ?? "";
    if (column) excerpt.textContent += `\n${" ".repeat(column - 1)}^`;
    shown.append(excerpt);
  }
}

function request() {
  const form = readForm(), last = form.sources.findLastIndex(source => source.text.trim());
  if (!form.answer.trim()) throw {message: "Paste an answer to check.", place: "answer"};
  if (last < 0) throw {message: "Paste or open at least one source.", place: "sources"};
  // An empty box before the last keeps its place, so that [2] is still the second.
  const sources = form.sources.slice(0, last + 1).map(({name, text}, place) => ({
    name: name ?? `source ${place + 1}`,
    text: text.trim() ? text : "…",
  }));
  return JSON.stringify({...form, sources});
}

async function check() {
  changed();
  const own = running = new AbortController();
  say("Checking…");
  try {
    const html = await (await post("review", request(), "application/json", own.signal)).text();
    if (own.signal.aborted) return;
    clearErrors();
    byId("result").innerHTML = html;
    window.rteMln.open(byId("result").firstElementChild, chosenReading);
    showEffect();
    say("Checked.");
  } catch (error) {
    if (own.signal.aborted) return;
    correction = undefined;
    clearErrors();
    showError(error);
    say("Not checked.");
  }
}

byId("inputs").onsubmit = event => {
  event.preventDefault();
  check();
};
byId("inputs").oninput = ({target}) => {
  const box = target.closest(".source");
  // Once it is edited, the example's box holds the user's own source.
  if (box?.dataset.name === EXAMPLE.sources[0].name) {
    delete box.dataset.name;
    nameSources();
  }
  if (target.id !== "files") changed();
};
byId("add-source").onclick = () => {
  dropExample();
  addSource({text: ""}).focus();
  changed();
};
byId("clear").onclick = () => {
  const before = readForm(), restoreLabels = window.rteMln.clearLabels();
  writeForm(BLANK);
  byId("audit").hidden = true;
  clearErrors();
  offerUndo("Undo Clear", () => {
    writeForm(before);
    restoreLabels();
  });
  changed();
};
document.addEventListener("keydown", event => {
  const step = {"[": -1, "]": 1}[event.key];
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    check();
  } else if (step && !byId("audit").hidden && !event.target.closest("input, textarea, select")) {
    showAudited(audit.place + step);
  }
});
// This fires after Back too, once the browser has done whatever it does to the fields.
window.addEventListener("pageshow", () => {
  window.rteMln.keepLabels();
  restoreForm();
  if (byId("answer").value.trim()) check();
});
