// A notebook runs this once for each review, and one set of listeners serves them all.
window.rteMln ??= (() => {
  const STORE = "rte-mln labels";
  const KEYS = {n: "problem", j: "next", k: "previous", o: "overrule", a: "agree"};
  const all = (within, selector) => [...within.querySelectorAll(selector)];
  const shown = review => review.querySelector(".detail:not([hidden])");
  // The reviewer's labels, by claim and sources. Only the server's page keeps them over a reload.
  let labels = new Map(), keeps = false, isFull = false;

  function keepLabels() {
    keeps = true;
    try {
      labels = new Map(JSON.parse(localStorage.getItem(STORE)));
    } catch {
      keeps = false;
    }
  }

  function storeLabels() {
    try {
      if (keeps) localStorage.setItem(STORE, JSON.stringify([...labels]));
      isFull = false;
    } catch {
      isFull = true;
    }
    all(document, ".review").forEach(showLabels);
  }

  function clearLabels() {
    const before = labels;
    labels = new Map();
    storeLabels();
    return () => {
      labels = new Map([...before, ...labels]);
      storeLabels();
    };
  }

  const keyOf = detail => `${detail.dataset.reading}\n${detail.closest(".review").dataset.given}`;

  function showLabels(review) {
    for (const detail of all(review, ".detail")) {
      const label = labels.get(keyOf(detail)), verdict = detail.dataset.supported === "true";
      const isOverruled = label !== undefined && label !== verdict;
      detail.querySelector("[data-act=overrule]").ariaPressed = isOverruled;
      detail.querySelector("[data-act=agree]").ariaPressed = label === verdict;
      for (const words of all(review, `.claim[data-claim="${detail.dataset.claim}"]`))
        words.classList.toggle("overruled", isOverruled);
    }
    const button = review.querySelector("[data-act=labels]");
    button.hidden = !labels.size;
    button.textContent = `Download ${labels.size} label${labels.size === 1 ? "" : "s"}`;
    if (isFull) button.textContent += " (this browser has no room to keep them)";
  }

  function label(review, agrees) {
    const detail = shown(review);
    if (!detail) return;
    const value = (detail.dataset.supported === "true") === agrees, key = keyOf(detail);
    if (labels.get(key) === value) labels.delete(key);
    else labels.set(key, value);
    storeLabels();
  }

  function download(name, text) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], {type: "application/octet-stream"}));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 1000);
  }

  function downloadLabels() {
    const lines = [...labels].map(([key, isSupported]) => {
      const cut = key.lastIndexOf("\n"), label = isSupported ? "supported" : "unsupported";
      return `${JSON.stringify({answer: key.slice(0, cut), ...JSON.parse(key.slice(cut)), label})}\n`;
    });
    download("labels.jsonl", lines.join(""));
  }

  function save(review) {
    const page = document.implementation.createHTMLDocument("rte-mln review");
    page.documentElement.lang = "en";
    page.head.insertAdjacentHTML("afterbegin", '<meta charset="utf-8"><meta name="color-scheme" content="light dark">' +
      '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">');
    page.body.innerHTML = '<main class="rte-mln"><h1>Review of an answer</h1></main>';
    const copy = review.cloneNode(true);
    copy.dataset.labels = JSON.stringify([...labels].filter(([key]) => key.endsWith(review.dataset.given)));
    page.body.firstChild.append(copy);
    const parts = all(document, ".rte-mln-style, .rte-mln-script").map(part => part.outerHTML);
    download("review.html", `<!DOCTYPE html>\n${page.documentElement.outerHTML.replace("</body>", () => `${parts.join("")}</body>`)}`);
  }

  function choose(review, number, {isByHand = true} = {}) {
    for (const claim of all(review, ".claim")) {
      const isChosen = claim.dataset.claim === String(number);
      claim.classList.toggle("chosen", isChosen);
      if (claim.role === "button") claim.ariaPressed = isChosen;
    }
    for (const detail of all(review, ".detail")) detail.hidden = detail.dataset.claim !== String(number);
    for (const words of all(review, ".evidence"))
      words.classList.toggle("chosen", words.dataset.claims.split(" ").includes(String(number)));
    for (const pane of all(review, ".answer, .sources")) {
      const first = pane.querySelector(".chosen");
      if (first) pane.scrollTop += first.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
    }
    if (isByHand) shown(review)?.scrollIntoView({block: "nearest"});
  }

  function step(review, by, isWanted = () => true) {
    const details = all(review, ".detail"), from = details.indexOf(shown(review));
    const onward = details.map((_, n) => details.at((from + by * (n + 1)) % details.length));
    const next = onward.find(isWanted);
    if (!next) return;
    review.querySelector(`.claim[role=button][data-claim="${next.dataset.claim}"]`)?.focus({preventScroll: true});
    choose(review, next.dataset.claim);
  }

  function open(review, reading) {
    for (const [key, value] of JSON.parse(review.dataset.labels ?? "[]")) labels.set(key, value);
    const details = all(review, ".detail"), rank = detail => detail.dataset.problem;
    const first = details.find(one => one.dataset.reading === reading) ??
      details.find(one => rank(one) === "2") ?? details.find(one => rank(one) === "1") ?? details[0];
    if (first) choose(review, first.dataset.claim, {isByHand: false});
    showLabels(review);
  }

  const ACTIONS = {
    problem: review => step(review, 1, detail => detail.dataset.problem !== "0"),
    next: review => step(review, 1),
    previous: review => step(review, -1),
    overrule: review => label(review, false),
    agree: review => label(review, true),
    labels: downloadLabels,
    save,
  };

  document.addEventListener("click", ({target}) => {
    const review = target.closest(".review"), claim = target.closest(".claim"), button = target.closest("[data-act]");
    if (review && claim) choose(review, claim.dataset.claim);
    else if (review && button) ACTIONS[button.dataset.act](review);
  });
  document.addEventListener("keydown", event => {
    const {target, key} = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, textarea, select")) return;
    // In a notebook the keys belong to the review only while it has the focus.
    const review = target.closest(".review") ?? document.querySelector("body > main .review:not([inert] *)");
    if (!review) return;
    if (target.matches(".claim") && ["Enter", " "].includes(key)) choose(review, target.dataset.claim);
    else if (Object.hasOwn(KEYS, key)) ACTIONS[KEYS[key]](review);
    else return;
    event.preventDefault();
  });
  return {open, download, keepLabels, clearLabels};
})();
document.querySelectorAll(".review").forEach(review => window.rteMln.open(review));
