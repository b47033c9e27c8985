// Sources from files, and the answers of an audit.
let audit = {rows: [], place: 0};

async function auditRows(file) {
  const opening = await file.slice(0, 2000).text();
  if (!/^\{"line": .*"fingerprint": /.test(opening)) return null;
  const rows = (await file.text()).split("\n").filter(line => line.trim()).map(line => JSON.parse(line));
  return rows.filter(row => row.claims?.length).sort((one, other) => one.probability - other.probability);
}

function showAudited(place) {
  const row = audit.rows[place];
  if (!row) return;
  audit.place = place;
  const sources = row.sources.map(({name, text}) => ({name: /^source \d+$/.test(name) ? undefined : name, text}));
  writeForm({...readForm(), answer: row.answer, question: row.question, sources});
  byId("audit").hidden = false;
  byId("audit-place").textContent =
    `Answer ${place + 1} of ${audit.rows.length}, the worst first: line ${row.line}, ${row.outcome} in the audit.`;
  changed();
  check();
}

async function openFile(file) {
  const rows = await auditRows(file).catch(() => {
    throw {message: "this audit's output is cut or damaged."};
  });
  if (rows && !rows.length) throw {message: "no answer in this audit makes a claim."};
  if (rows) {
    const before = ownForm();
    audit = {rows, place: 0, before};
    offerUndo("Back to my own text", () => {
      byId("audit").hidden = true;
      writeForm(before);
    });
    return showAudited(0);
  }
  const kind = file.name.match(/\.([a-z\d]{1,10})$/i)?.[1] ?? "txt";
  const {text} = await (await post(`text?kind=${kind}`, file, "application/octet-stream")).json();
  dropExample();
  sourceBoxes().filter(box => !sourceIn(box).text.trim()).forEach(box => box.remove());
  addSource({name: file.name, text});
  changed();
}

async function openFiles(files) {
  byId("sources-error").replaceChildren();
  for (const file of files) {
    say(`Reading ${file.name}…`);
    try {
      await openFile(file);
    } catch (error) {
      byId("sources-error").append(`${file.name}: ${error.message} `);
      say(`${file.name} was not read.`);
    }
  }
}

byId("audit-previous").onclick = () => showAudited(audit.place - 1);
byId("audit-next").onclick = () => showAudited(audit.place + 1);
byId("choose-files").onclick = () => byId("files").click();
byId("files").onchange = async ({target}) => {
  await openFiles([...target.files]);
  target.value = "";
};
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, event => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").classList.toggle("dropping", type === "dragover");
    if (type === "drop") openFiles([...event.dataTransfer.files]);
  });
}
