// What Streamlit has no setting for: the browser's history, the scroll position, and its own English words.
// `words` is {language, drawer, phrases}; each phrase has its wording in every language.
function frame(words) {
  const isFirst = !window.frameWords;
  window.frameWords = words;
  document.documentElement.lang = words.language === "pt" ? "pt-BR" : words.language;
  let exerciseLeft = null; // the one that the last page showed in its lesson
  if (isFirst) {
    keepOneEntryForEachPage();
    document.addEventListener("click", startAtTheTop);
    new MutationObserver((changes) => {
      if (changes.every((change) => change.target.closest?.("svg"))) return;
      markParts();
      translate();
      returnToExercise();
    }).observe(document.body, { childList: true, subtree: true });
  }
  markParts();
  translate();

  // The style sheets learn from these classes what is on the page. A `:has()` on an ancestor of the charts, or on
  // any element whatever, would make the browser restyle the whole page at each notch of a drag.
  function markParts() {
    const parts = {
      "has-step": ".st-key-step",
      "has-way-in": ".st-key-way_in",
      "has-chart": "[data-testid=stVegaLiteChart]",
      "has-dock": ".st-key-main_control input",
      "has-step-dock": ".st-key-step_control input",
      "has-chart-slider": ".vega-bind:not(.st-key-drag_hand *)",
    };
    for (const [name, part] of Object.entries(parts)) {
      document.body.classList.toggle(name, document.querySelector(part) !== null);
    }
  }

  // Streamlit adds an entry at each change of the query, and keeps the scroll position from page to page.
  function keepOneEntryForEachPage() {
    const push = history.pushState.bind(history);
    let clickedAt = location.href;
    document.addEventListener("click", () => (clickedAt = location.href), { capture: true });
    history.pushState = (state, unused, address) => {
      if (new URL(address, location.href).pathname === location.pathname) {
        history.replaceState(state, unused, address);
      } else {
        // The new page's query may have come before its path, and so have been written over the old page's.
        if (new URL(clickedAt).pathname === location.pathname) history.replaceState(state, unused, clickedAt);
        push(state, unused, address);
        exerciseLeft = new URL(clickedAt).searchParams.get("exercise");
        document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
      }
    };
  }

  // These buttons and links open another screen of the same page.
  function startAtTheTop(event) {
    const ways = `.st-key-step_next, .st-key-step_back, .st-key-step_again, .st-key-explore, .st-key-next_view,
      .st-key-make, .st-key-another, .st-key-begin, .st-key-cancel, .st-key-finish, .st-key-erase, .st-key-next_exercise`;
    const isWay = event.target.closest?.(`:is(${ways}) :is(button, a)`);
    if (isWay) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  }

  // The homework's list opens at the exercise that the student has come from, once its last button is there.
  function returnToExercise() {
    if (!exerciseLeft || !document.querySelector(".st-key-finish")) return;
    document.querySelector(`.st-key-listed_${CSS.escape(exerciseLeft)}`)?.scrollIntoView();
    exerciseLeft = null;
  }

  // Only places that hold Streamlit's own words are touched: a visitor's column may be called "Search" too.
  function translate() {
    const { language, drawer } = window.frameWords;
    document.querySelector("[data-testid=stExpandSidebarButton]")?.setAttribute("aria-label", drawer);
    window.wasTranslated ||= language !== "en";
    if (!window.wasTranslated) return;
    const written = `[data-testid=stTooltipContent], [data-testid=stMainMenuPopover], [data-testid=InputInstructions],
      [data-testid=stTopNavSection], [data-testid=stStatusWidget], [data-testid=stDataFrameColumnMenu] [role=menuitem],
      [role=listbox][data-empty], [role=option][data-key^=__], a[href^="#"]`;
    for (const element of document.querySelectorAll(written)) {
      const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        const text = texts.currentNode;
        if (!text.parentElement.closest("code")) text.nodeValue = reworded(text.nodeValue);
      }
    }
    for (const element of document.querySelectorAll(":is(button, nav, section)[aria-label]")) {
      element.ariaLabel = reworded(element.ariaLabel);
    }
    for (const { firstChild: number } of document.querySelectorAll(".vega-bind input + span:not(:empty)")) {
      number.nodeValue = number.nodeValue.replace(/[.,]/, (0.5).toLocaleString(language)[1]);
    }
  }

  // A phrase is known in any language, so that the switch works both ways. `{name}` stands for any text.
  function reworded(text) {
    const { language, phrases } = window.frameWords;
    const [words, ...context] = text.split(": ");
    for (const phrase of phrases) {
      for (const wording of Object.values(phrase)) {
        const [before, after] = wording.split("{name}");
        const hasGap = after !== undefined;
        if (hasGap ? words.startsWith(before) && words.endsWith(after) : words === wording) {
          const name = words.slice(before.length, words.length - (after ?? "").length);
          return [phrase[language].replace("{name}", () => name), ...context].join(": ");
        }
      }
    }
    return text;
  }
}
