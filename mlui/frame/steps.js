// A phone has no room for a step's chart and its task at once. These lead the student from one to the other.
function steps() {
  if (window.hasStepListeners) return;
  window.hasStepListeners = true;
  const TOP_BAR = 48;
  const FIRST_PANEL = 460; // of a taller chart, with the figures above it
  const find = (selector) => document.querySelector(selector);
  const scrollBy = (top) => find("[data-testid=stMain]").scrollBy({ top, behavior: "smooth" });

  // steps.css shows the cue until a line of its target is clear of the dock. The target is the question, the hint or
  // an answer's feedback. A goal is met away from its task, so that cue stays until the whole reason has been passed.
  const LINE = 24;
  const DOCK = 81;
  const mark = (entries) => document.body.classList.toggle("task-unseen", !entries.at(-1).isIntersecting);
  let sight = null;
  let watched = {};
  new MutationObserver(() => {
    const task = find(".st-key-step_task [data-testid=stAlert]") ?? find(".st-key-step_task");
    const target = find(".step-cue.met") ? find(".st-key-step_next") : task;
    const isDocked = target && find(".has-step-dock, .has-chart-slider");
    const margin = isDocked ? DOCK + LINE : LINE;
    if (target === watched.target && margin === watched.margin) return;
    watched = { target, margin };
    sight?.disconnect();
    sight = new IntersectionObserver(mark, { rootMargin: `0px 0px -${margin}px 0px` });
    if (target) sight.observe(target);
  }).observe(document.body, { childList: true, subtree: true });

  document.addEventListener("click", (event) => {
    if (!event.target.closest?.(".step-cue")) return;
    find(".st-key-step_task").scrollIntoView({ block: "end", behavior: "smooth" });
  });
  document.addEventListener("pointerdown", showWhatMoves, { capture: true });

  // A touch on the docked control brings the figures and the chart, with its axis, between the top bar and the dock.
  function showWhatMoves(event) {
    const dock = event.target.closest?.(".st-key-step_control");
    if (!dock || getComputedStyle(dock).position !== "fixed") return;
    const parts = document.querySelectorAll("[data-testid=stMetric], [data-testid=stVegaLiteChart]");
    const boxes = [...parts].map((part) => part.getBoundingClientRect());
    const top = Math.min(...boxes.map((box) => box.top));
    const bottom = Math.min(top + FIRST_PANEL, Math.max(...boxes.map((box) => box.bottom)));
    const covered = Math.max(0, bottom - dock.getBoundingClientRect().top);
    scrollBy(Math.min(covered, top - TOP_BAR));
  }
}
