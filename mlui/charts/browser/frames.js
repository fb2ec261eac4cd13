// Keeps each live chart, and the headline numbers, at the frame under its slider's thumb.
//
// A live chart has a dataset `stamp` from the server, with a row for each slider: the chart's name, the slider's,
// the key of their frames, and the place that the server drew. Frames under another key are never shown.

const CHART = "[data-testid=stVegaLiteChart]";
const FIGURE = ".st-key-figures [data-testid=stMetricValue]";
const painted = new WeakMap(); // by view: what we last did to it

// Streamlit keeps its Vega views to itself, but each mark of an SVG chart leads back to its own.
function viewOf(chart) {
  return chart.querySelector("svg .role-mark > *")?.__data__?.mark.group.context.dataflow;
}

function rowsOf(view, name) {
  return name in view._runtime.data ? view.data(name) : []; // Vega throws at a name that it does not know
}

function sliderOf(name) {
  return document.querySelector(`[class*="st-key-${name}-"] [data-testid=stSlider] input[type=range]`);
}

function placeOf(slider, value = slider.value) {
  return Math.round((value - slider.min) / slider.step);
}

// Where the notches were thinned, the nearest frame stands in until the release.
function nearestFrame(frames, place) {
  const closer = (best, each) => (Math.abs(each - place) < Math.abs(best - place) ? each : best);
  return frames.get(place) ?? frames.get([...frames.keys()].reduce(closer));
}

// The frame that a chart should show, and the one that the server drew. Nothing while its frames are on their way.
function wanted(stamps) {
  const sliders = stamps.map((stamp) => ({ stamp, input: sliderOf(stamp.slider) })).filter((each) => each.input);
  const moved = sliders.find(({ stamp, input }) => placeOf(input) !== stamp.place);
  const { stamp, input } = moved ?? sliders[0] ?? {};
  const frames = window.lessonFrames?.get(stamp?.key);
  if (!frames?.has(stamp.place)) return null;
  return { frame: nearestFrame(frames, placeOf(input)), drawn: frames.get(stamp.place), isMoved: Boolean(moved) };
}

function isSame(fields, frame, otherFields, otherFrame) {
  return Object.keys(fields).every((field) => frame.columns[fields[field]] === otherFrame.columns[otherFields[field]]);
}

function toRows(fields, columns) {
  const rows = [];
  for (const [field, place] of Object.entries(fields)) {
    columns[place].forEach((value, row) => ((rows[row] ??= {})[field] = value));
  }
  return rows;
}

function paint(view, stamp, frame, drawn) {
  if (!painted.has(view)) {
    painted.set(view, { replaced: new Set() });
    view.addDataListener("stamp", () => view.runAfter(() => queueMicrotask(followSliders)));
  }
  const last = painted.get(view);
  const isFromServer = last.stamp !== stamp;
  if (last.isBusy || (!isFromServer && last.frame === frame)) return;

  // Streamlit replaces only the datasets that differ from its own last ones, so ours may have outlived its update.
  const shown = isFromServer ? drawn : last.frame;
  const changed = Object.entries(frame.charts[stamp.chart] ?? {}).filter(
    ([name, fields]) =>
      name in view._runtime.data &&
      ((isFromServer && last.replaced.has(name)) || !isSame(fields, frame, shown.charts[stamp.chart][name], shown)),
  );
  Object.assign(last, { stamp, frame, isBusy: changed.length > 0 });
  for (const [name, fields] of changed) {
    view.data(name, toRows(fields, frame.columns));
    last.replaced.add(name);
  }
  if (!last.isBusy) return;
  view.resize().runAsync().finally(() => {
    last.isBusy = false;
    followSliders(); // the thumb may have moved on
  });
}

function writeFigures(values) {
  document.querySelectorAll(FIGURE).forEach((figure, place) => {
    const text = document.createTreeWalker(figure, NodeFilter.SHOW_TEXT).nextNode(); // React goes on using this node
    if (text && place < values.length && text.nodeValue !== values[place]) text.nodeValue = values[place];
  });
}

// Vega leaves a new image empty, loads a copy, and then draws again. Ours are data URLs, which need no wait.
function showImages(chart, view) {
  view._renderer.loadImage = (url) => ({ then: (keep) => keep({ src: url }) });
  for (const image of chart.querySelectorAll("image")) {
    if (!image.href.baseVal) image.href.baseVal = image.__data__.url;
  }
}

function followSliders() {
  let isAhead = false;
  for (const chart of document.querySelectorAll(CHART)) {
    const view = viewOf(chart);
    const stamps = view ? rowsOf(view, "stamp") : [];
    const found = wanted(stamps);
    if (!found) continue;
    paint(view, stamps[0], found.frame, found.drawn);
    writeFigures(found.frame.figures);
    stamps.forEach((stamp) => addPlayButton(stamp.slider));
    isAhead ||= found.isMoved;
  }
  document.body.classList.toggle("ahead-of-server", isAhead);
}
