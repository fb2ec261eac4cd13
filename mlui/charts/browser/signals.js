// Keeps the values that are set inside a chart (see mlui/frame/signals.py), and reports them at each release.
// Streamlit rebuilds a chart for the full screen and for another language, and it would start from its defaults.

const kept = new Map(); // by name: the epoch, the value, what the server last heard, and the views that have it

function keepSignals(view) {
  for (const [name, { value, epoch }] of Object.entries(window.lesson.data.signals)) {
    if (kept.get(name)?.epoch !== epoch) kept.set(name, { epoch, value, reported: value, views: new WeakSet() });
    const signal = kept.get(name);
    if (!(name in view._signals) || signal.views.has(view)) continue;
    signal.views.add(view);
    view.runAsync(null, () => view.signal(name, signal.value)).then(() => {
      view.addSignalListener(name, (_, moved) => (signal.value = moved));
    });
  }
}

function reportSignals() {
  const signals = [...kept].filter(([name]) => name in window.lesson.data.signals);
  if (signals.every(([, signal]) => signal.value === signal.reported)) return;
  signals.forEach(([, signal]) => (signal.reported = signal.value));
  window.lesson.setTriggerValue("moved", Object.fromEntries(signals.map(([name, signal]) => [name, signal.value])));
}

// A finger scrolls the page, unless it lands on a handle. Safari ignores `touch-action` on the parts of an SVG.
function holdPageUnderHandle(event) {
  if (event.target.closest?.(".handle_marks")) event.preventDefault();
}
