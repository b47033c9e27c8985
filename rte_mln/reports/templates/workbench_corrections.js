// Facts and rules, and what each one did.
const PAUSE_MS = 700;
let pause, correction;

const verdictShown = () => byId("result").querySelector(".verdict")?.textContent;
const squeezed = formula => formula.replace(/\s/g, "").replace(/\.$/, "");

// `isMatch` tells, of a reason on the page, whether it comes from this correction.
function correct(id, lines, name, isMatch) {
  correction = {name, isMatch, before: correction?.before ?? verdictShown()};
  byId(id).value = `${lines.join("\n").trim()}\n`;
  changed();
  check();
}

function showEffect() {
  if (!correction) return;
  const {name, isMatch, before} = correction, after = verdictShown();
  const details = [...byId("result").querySelectorAll(".detail")];
  const matched = details.filter(detail => [...detail.querySelectorAll("[data-formula]")].some(isMatch));
  const numbers = matched.map(detail => Number(detail.dataset.claim) + 1).join(", ");
  const match = numbers ? `matched claim ${numbers}` : "matched no claim here, or changed none";
  const change = before === after ? `The verdict stays: ${after}` : `Before: ${before ?? "not checked."} After: ${after}`;
  byId("effect").textContent = `The ${name} ${match}. ${change}`;
  correction = undefined;
}

// A spreadsheet would run a cell that begins like a formula, unless an apostrophe leads.
function csvCell(text) {
  const cell = /^[-=+@]/.test(text) ? `'${text}` : text;
  return /^#|[",;\t]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

byId("new-fact").onsubmit = event => {
  event.preventDefault();
  const cells = ["text", "relation", "hypothesis"].map(part => byId(`fact-${part}`).value.trim());
  const line = cells.map(csvCell).join(","), lines = byId("facts").value.trimEnd().split("\n");
  const stem = cells[2].toLowerCase().split(" ").at(-1).slice(0, 4);
  const isMatch = reason => reason.dataset.formula.includes("UserFact(") && reason.textContent.toLowerCase().includes(stem);
  byId("new-fact").reset();
  correct("facts", lines.includes(line) ? lines : [...lines, line], "fact", isMatch);
};

// Every rule is written one way round, so a number's sign always means the same.
byId("new-rule").onsubmit = event => {
  event.preventDefault();
  const {value: condition, dataset} = byId("rule-example").selectedOptions[0], strength = byId("rule-strength").value;
  const isHard = strength === "always", note = `//@ reason ${dataset.reason}`;
  const formula = `${condition} => Entailment(${isHard ? "False" : "True"}, p)`;
  // The same rule at another strength replaces the earlier one.
  const others = byId("rules").value.trimEnd().split("\n").filter(line => {
    const bare = line.replace(/^[-\d.\s]+/, "");
    return line !== note && !bare.startsWith(`${condition} => Entailment(`);
  });
  const rule = isHard ? `${formula}.` : `${strength} ${formula}`;
  correct("rules", [...others, note, rule], "rule", reason => squeezed(reason.dataset.formula) === squeezed(formula));
};

for (const id of ["facts", "rules"]) {
  byId(id).oninput = () => {
    changed();
    pause = setTimeout(check, PAUSE_MS);
  };
}
for (const button of document.querySelectorAll("[data-download]")) {
  button.onclick = () => {
    const {download: id, name} = button.dataset, text = byId(id).value;
    if (text.trim()) window.rteMln.download(name, `${text.trimEnd()}\n`);
    else showError({message: `There are no ${id} yet.`, place: id});
  };
}
