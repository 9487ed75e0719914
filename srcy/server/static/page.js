// Users' text enters the page only as text nodes, or inside SVG that the server has escaped.

const byId = (id) => document.getElementById(id);
const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

let running = null; // aborts the parse that a newer one replaces
let shown = null; // the text and model of the trees on the page

function element(name, text) {
  const made = document.createElement(name);
  made.append(text);
  return made;
}

async function ask(path, body, signal) {
  const token = byId("token").value.trim();
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const options = { method: "POST", headers, body: JSON.stringify(body), signal };
  const reply = await fetch(path, options).catch((error) => {
    throw signal?.aborted ? error : new Error("the server cannot be reached");
  });
  if (reply.ok) return reply;
  if (reply.status === 401) {
    byId("token-label").hidden = false;
    byId("token").focus();
    throw new Error(token ? "that is not the server's token" : "enter the server's token");
  }
  const { error } = await reply.json().catch(() => ({}));
  throw new Error(error ?? `the server replied ${reply.status}`);
}

async function reporting(action) {
  byId("error").textContent = "";
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") byId("error").textContent = `Error: ${error.message}.`;
  }
}

function save(blob, name) {
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(blob), download: name }).click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function picture({ kind, svg, direction, description }, number) {
  const figure = fromTemplate("picture");
  const image = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  figure.querySelector("span").textContent = kind[0].toUpperCase() + kind.slice(1);
  // With the direction, a picture that is too wide opens at the start of its sentence.
  Object.assign(figure.querySelector(".scrolls"), { dir: direction, ariaLabel: description });
  figure.querySelector(".scrolls").append(image);
  const button = figure.querySelector("button");
  button.ariaLabel = `Download SVG of the ${kind} of sentence ${number}`;
  button.onclick = () => save(new Blob([svg], { type: "image/svg+xml" }), `${kind}-${number}.svg`);
  return figure;
}

function section({ text, pictures, columns, doubtful }, index) {
  const made = fromTemplate("sentence");
  const heading = made.querySelector("h2");
  heading.textContent = text;
  heading.after(...pictures.map((one) => picture(one, index + 1)));
  const names = Object.keys(columns);
  made.querySelector("thead tr").append(...names.map((name) => element("th", name)));
  columns.ID.forEach((_, word) => {
    const cells = names.map((name) => {
      const marked = name === "Confidence" && doubtful.includes(word);
      return element("td", marked ? element("mark", columns[name][word]) : columns[name][word]);
    });
    made.querySelector("tbody").insertRow().append(...cells);
  });
  return made;
}

async function parse() {
  running?.abort();
  const { signal } = (running = new AbortController());
  const request = { text: byId("text").value, model: byId("model").value || undefined };
  byId("sentences").replaceChildren();
  byId("downloads").hidden = true;
  byId("status").textContent = "Parsing…";
  let result;
  try {
    result = await (await ask("page/trees", request, signal)).json();
  } finally {
    if (!signal.aborted) byId("status").textContent = "";
  }
  const { sentences, more, threshold } = result;
  shown = request;
  byId("sentences").append(...sentences.map(section));
  const count = `${sentences.length} sentence${sentences.length === 1 ? "" : "s"}`;
  byId("status").append(more ? `The first ${count}; downloads have all. ` : `${count}. `);
  if (!sentences.length) return;
  byId("status").append(element("mark", "Marked"), ` parts have under ${threshold} confidence.`);
  byId("downloads").hidden = false;
  const hasPhrases = sentences[0].pictures.some(({ kind }) => kind === "constituents");
  document.querySelector("[data-format=brackets]").hidden = !hasPhrases;
}

async function listModels() {
  const { models } = await (await ask("models", {})).json();
  byId("model").replaceChildren(...Object.keys(models).map((name) => new Option(name)));
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  reporting(async () => {
    if (!byId("model").length) await listModels();
    await parse();
  });
};
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
};
for (const button of byId("downloads").querySelectorAll("button")) {
  const { format, name } = button.dataset;
  button.onclick = () =>
    reporting(async () => save(await (await ask("parse", { ...shown, format })).blob(), name));
}
reporting(listModels);
