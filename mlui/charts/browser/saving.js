// A chart that is saved as an image gets the page's background, and under it the page's settings in words.

const CAPTION = { size: 12, line: 17, margin: 8 }; // pixels
const WIDGET = "[data-testid=stSlider], [data-testid=stSelectbox], [data-testid=stRadio], [data-testid=stNumberInput], " +
  "[data-testid=stMultiSelect], [data-testid=stCheckbox]";

function settingOf(widget) {
  const label = widget.querySelector("[data-testid=stWidgetLabel]").textContent;
  const input = widget.querySelector("input:checked") ?? widget.querySelector("input");
  const tags = [...widget.querySelectorAll("[data-tag]")].map((tag) => tag.textContent).join(", ");
  const written = {
    range: input.ariaValueText,
    radio: input.closest("label")?.textContent,
    checkbox: input.checked ? "✓" : "✗",
  };
  return `${label}: ${written[input.type] ?? (tags || input.value || "–")}`;
}

function settingsInWords() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const { title, controls } = window.lesson.data;
  const widgets = controls.map((name) => document.querySelector(`[class*="st-key-${name}-"] :is(${WIDGET})`));
  const inCharts = all(".vega-bind").map((each) => `${each.querySelector(".vega-bind-name").textContent.trim()}: ${each.querySelector("input + span").textContent}`);
  return [title, ...widgets.filter(Boolean).map(settingOf), ...inCharts];
}

function wrapped(pen, phrases, width) {
  const lines = [];
  for (const phrase of phrases) {
    const longer = `${lines.at(-1)} · ${phrase}`;
    if (lines.length && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(phrase);
  }
  return lines;
}

// Streamlit's button calls the view's `toImageURL`. The picture is the SVG on screen, so it has the theme's colours.
function captionSavedImages(chart, view) {
  view.toImageURL = async (_, scale) => {
    const svg = chart.querySelector("svg.marks");
    const { color, fontFamily } = getComputedStyle(svg);
    const copy = svg.cloneNode(true);
    copy.style.color = color;
    const picture = new Image();
    picture.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
    await picture.decode();

    const canvas = document.createElement("canvas");
    const pen = canvas.getContext("2d");
    const font = (pen.font = `${CAPTION.size}px ${fontFamily}`);
    const lines = wrapped(pen, settingsInWords(), picture.width);
    canvas.width = scale * (picture.width + 2 * CAPTION.margin);
    canvas.height = scale * (picture.height + CAPTION.line * lines.length + 2 * CAPTION.margin);
    pen.fillStyle = view.background();
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.scale(scale, scale);
    pen.translate(CAPTION.margin, CAPTION.margin);
    pen.drawImage(picture, 0, 0);
    Object.assign(pen, { font, fillStyle: color, textBaseline: "top" });
    lines.forEach((line, place) => pen.fillText(line, 0, picture.height + CAPTION.line * place, picture.width));
    return canvas.toDataURL("image/png");
  };
}
