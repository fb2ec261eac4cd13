// Streamlit calls this whenever the component is mounted or its data change. The listeners are set up once a tab.

export default function (component) {
  const isFirst = !window.lesson;
  window.lesson = component;
  if (isFirst) {
    const changes = { subtree: true, childList: true, attributeFilter: ["aria-valuetext", "value"] };
    new MutationObserver(refresh).observe(document.body, changes);
    window.addEventListener("lessonframes", refresh);
    for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, pauseForOtherControls, true);
  }
  window.dispatchEvent(new Event("lessonframes"));
}

function refresh() {
  followSliders();
}
