// A button that walks a slider's thumb to its end. The server hears of it once, when the walk stops.

const PLAY_MS = 6000; // for a whole slider
const STEP_MS = [30, 500]; // the least and the most for one notch
let playing = null;

// Streamlit treats a change of the input as part of a drag: the thumb moves, and nothing is sent.
function moveThumb(slider, place) {
  const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set; // past React's own
  setValue.call(slider, Number(slider.min) + place * slider.step);
  slider.dispatchEvent(new Event("change", { bubbles: true }));
}

// A key press ends like a drag, with the value sent. So step back, and arrive again by a key.
function release(slider) {
  const place = placeOf(slider);
  if (place > 0) moveThumb(slider, place - 1);
  slider.dispatchEvent(new KeyboardEvent("keydown", { key: place > 0 ? "ArrowUp" : "Home", bubbles: true }));
}

function label(button) {
  const state = playing?.button === button ? "pause" : "play";
  button.dataset.state = state;
  button.title = button.ariaLabel = window.lesson.data.words[state];
}

function pause() {
  if (!playing) return;
  const { slider, button, timer } = playing;
  playing = null;
  clearInterval(timer);
  label(button);
  if (slider.isConnected) release(slider);
}

function play(slider, button) {
  const last = placeOf(slider, slider.max);
  if (placeOf(slider) === last) moveThumb(slider, 0);
  const step = () => {
    if (slider.isConnected && placeOf(slider) < last) moveThumb(slider, placeOf(slider) + 1);
    else pause();
  };
  const wait = Math.min(Math.max(PLAY_MS / last, STEP_MS[0]), STEP_MS[1]);
  playing = { slider, button, timer: setInterval(step, wait) };
  label(button);
}

function addPlayButton(name) {
  const slider = sliderOf(name);
  const holder = slider?.closest("[data-testid=stSlider]");
  if (!holder || holder.querySelector(".play")) return;
  const button = Object.assign(document.createElement("button"), { className: "play", type: "button" });
  button.onclick = () => {
    const wasPlaying = playing?.button === button;
    pause();
    if (!wasPlaying) play(sliderOf(name), button);
  };
  label(button);
  holder.append(button);
}

// Any other control would start a run with the slider's old value. A finger that only scrolls is left alone.
function pauseForOtherControls(event) {
  const isControl = event.target.closest?.("[data-testid=stSlider], button, input, label, a");
  if (isControl && !event.target.closest(".play")) pause();
}
