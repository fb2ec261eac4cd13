// Streamlit calls this whenever the component is mounted or its data change. The listeners are set up once a tab.

export default function (component) {
  const isFirst = !window.lesson;
  window.lesson = component;
  if (isFirst) {
    const changes = { subtree: true, childList: true, attributeFilter: ["aria-valuetext", "value"] };
    new MutationObserver(refresh).observe(document.body, changes);
    window.addEventListener("lessonframes", refresh);
    for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, pauseForOtherControls, true);
    for (const type of ["pointerup", "change"]) document.addEventListener(type, () => setTimeout(reportSignals, 30), true);
    document.addEventListener("touchstart", holdPageUnderHandle, { passive: false });
  }
  window.dispatchEvent(new Event("lessonframes"));
  return () => (window.lesson = { ...component, data: { ...component.data, signals: {}, controls: [], title: "" } });
}

function refresh() {
  for (const chart of document.querySelectorAll(CHART)) {
    const view = viewOf(chart);
    if (!view) continue;
    showImages(chart, view);
    keepSignals(view);
    captionSavedImages(chart, view);
  }
  followSliders();
}
