// What is typed, and its keeping in this browser.
const byId = id => document.getElementById(id);
const FIELDS = ["answer", "question", "facts", "rules"];
const STORE = "rte-mln page";
const BLANK = {answer: "", question: "", facts: "", rules: "", sources: [{text: ""}]};
const EXAMPLE = {
  ...BLANK,
  answer: "The harbour authority approved the budget. Cargo traffic rose by 21 percent. A storm damaged Old Nan in January.",
  sources: [{
    name: "Example source",
    text: "The harbour authority met on 4 March 2024. It approved the budget for the year. Cargo traffic rose by 12 percent. " +
      "Passenger numbers fell slightly.\n\nA storm damaged the north pier in January. The authority may buy a second tug.",
  }],
};
let sourcesMade = 0;

const sourceBoxes = () => [...byId("sources").children];
const sourceIn = box => ({name: box.dataset.name, text: box.querySelector("textarea").value});
const isExample = source => source.name === EXAMPLE.sources[0].name && source.text === EXAMPLE.sources[0].text;

function readForm() {
  return {...Object.fromEntries(FIELDS.map(id => [id, byId(id).value])), sources: sourceBoxes().map(sourceIn)};
}

function writeForm(form) {
  for (const id of FIELDS) byId(id).value = form[id] ?? "";
  byId("sources").replaceChildren();
  form.sources.forEach(source => addSource(source));
}

// A source with no name of its own goes by its place, which is what a citation such as [2] means.
function nameSources() {
  sourceBoxes().forEach((box, place) => {
    const name = box.dataset.name ? `${place + 1}. ${box.dataset.name}` : `Source ${place + 1}`;
    box.querySelector("label").textContent = name;
    box.querySelector(".remove").ariaLabel = `Remove ${name}`;
  });
}

function addSource({name, text}, place = Infinity) {
  const box = byId("source").content.firstElementChild.cloneNode(true), area = box.querySelector("textarea");
  area.id = box.querySelector("label").htmlFor = `source-${++sourcesMade}`;
  area.value = text;
  if (name) box.dataset.name = name;
  box.querySelector(".remove").onclick = () => {
    const source = sourceIn(box), place = sourceBoxes().indexOf(box);
    box.remove();
    nameSources();
    offerUndo("Undo the removal", () => addSource(source, place));
    changed();
  };
  byId("sources").insertBefore(box, sourceBoxes()[place] ?? null);
  nameSources();
  return area;
}

// The example gives way to one's own sources.
function dropExample() {
  sourceBoxes().filter(box => isExample(sourceIn(box))).forEach(box => box.remove());
}

function offerUndo(words, undo) {
  const button = byId("undo");
  button.textContent = words;
  button.hidden = false;
  button.focus();
  button.onclick = () => {
    button.hidden = true;
    undo();
    byId("check").focus();
    changed();
  };
}

// While an audit is open, what the user typed lies behind it.
function ownForm() {
  const form = readForm();
  return byId("audit").hidden ? form : {...audit.before, facts: form.facts, rules: form.rules};
}

function keepForm() {
  try {
    localStorage.setItem(STORE, JSON.stringify(ownForm()));
  } catch {
    byId("general-error").textContent = "This browser has no room to keep the page, so a reload would lose it.";
  }
}

function restoreForm() {
  try {
    writeForm(JSON.parse(localStorage.getItem(STORE)) ?? EXAMPLE);
  } catch {
    writeForm(EXAMPLE);
  }
}
