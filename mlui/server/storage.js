// The browser's half of storage.py. It is mounted twice: first to lend its way of reporting, then with an order.
const PREFIX = "ml-explorer.";

function run(shared) {
  const { write, known } = shared.order;
  try {
    for (const [name, value] of Object.entries(write)) {
      const store = name.startsWith("tab.") ? sessionStorage : localStorage;
      if (value) store.setItem(PREFIX + name, value);
      else store.removeItem(PREFIX + name);
    }
    const stored = [...Object.entries(localStorage), ...Object.entries(sessionStorage)];
    const ours = stored.filter(([name]) => name.startsWith(PREFIX));
    shared.items = Object.fromEntries(ours.map(([name, value]) => [name.slice(PREFIX.length), value]));
  } catch {
    // A browser may refuse storage, as in a frame of another site. The items then last as long as the page.
    Object.assign(shared.items, write);
  }
  const report = JSON.stringify(shared.items, Object.keys(shared.items).sort());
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
