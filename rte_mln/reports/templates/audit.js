(() => {
  const PAGE = 100;
  const WORDS = {rejected: "✗ rejected", supported: "✓ supported", no_claim: "no claim", error: "not checked"};
  const byId = id => document.getElementById(id);
  const rows = byId("rows").textContent.split("\n").filter(Boolean).map(line => JSON.parse(line));
  rows.sort((one, other) => (one.probability ?? 2) - (other.probability ?? 2));
  let matching = [];

  function unpacked(row) {
    const bytes = Uint8Array.from(atob(row.review), character => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  }

  function entry(row) {
    const [details, summary, outcome, place, body] = ["details", "summary", "b", "small", "div"].map(tag => document.createElement(tag));
    // One is open at a time, so the keys have one review to act on.
    details.name = "answer";
    outcome.textContent = WORDS[row.outcome];
    outcome.className = {rejected: "contradicted", supported: "supported"}[row.outcome] ?? "";
    const notes = [`line ${row.line}`, row.id, row.by, row.miscited && "wrongly cited", row.worse && "worse than the baseline"];
    place.textContent = notes.filter(Boolean).join(" · ");
    summary.append(outcome, ` ${row.preview} `, place);
    details.append(summary, body);
    details.ontoggle = async () => {
      const html = details.open ? await unpacked(row) : "";
      body.innerHTML = details.open ? html : "";
      body.querySelectorAll(".review").forEach(review => window.rteMln.open(review));
    };
    return details;
  }

  function showMore() {
    const count = byId("answers").childElementCount;
    byId("answers").append(...matching.slice(count, count + PAGE).map(entry));
    byId("more").hidden = count + PAGE >= matching.length;
  }

  function filter() {
    const kind = byId("show").value, words = byId("find").value.toLowerCase();
    const has = row => `${row.preview} ${row.id ?? ""} ${row.by ?? ""}`.toLowerCase().includes(words);
    matching = rows.filter(row => (!kind || row.outcome === kind || row[kind] === true) && has(row));
    byId("count").value = `${matching.length} of ${rows.length}`;
    byId("answers").replaceChildren();
    showMore();
  }

  byId("show").onchange = byId("find").oninput = filter;
  byId("more").onclick = showMore;
  filter();
})();
