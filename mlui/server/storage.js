// The browser's half of storage.py. It is mounted twice: first to lend its way of reporting, then with an order.
const PREFIX = "ml-explorer.";

function run(shared) {
  const { write, known } = shared.order;
  const items = shared.items;
  try {
    for (const [name, value] of Object.entries(write)) {
      (name.startsWith("tab.") ? sessionStorage : localStorage).setItem(PREFIX + name, value);
    }
    for (const [name, value] of [...Object.entries(localStorage), ...Object.entries(sessionStorage)]) {
      if (name.startsWith(PREFIX)) items[name.slice(PREFIX.length)] = value;
    }
  } catch {
    // A browser may refuse storage, as in a frame of another site. The items then last as long as the page.
    Object.assign(items, write);
  }
  const report = JSON.stringify(items, Object.keys(items).sort());
  shared.order = { write: {}, known: report };
  if (report !== known) shared.report("items", report);
}

export default function ({ data, setStateValue }) {
  if (!window.mlExplorerStorage) {
    window.mlExplorerStorage = { items: {} };
    window.addEventListener("storage", runWhenReady); // another tab has written
  }
  Object.assign(window.mlExplorerStorage, data ? { order: data } : { report: setStateValue });
  runWhenReady();
}

function runWhenReady() {
  const shared = window.mlExplorerStorage;
  if (shared.order && shared.report) run(shared);
}
