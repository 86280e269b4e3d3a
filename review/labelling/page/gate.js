// Input counts only for a screen that has been seen: none while a request is out, or just after the screen changed.

const READING_TIME = 300;

let waiting = false;
let timer = null;
let screens = 0;
let screenAtFirstClick = 0;

const update = () => (document.body.ariaBusy = isShut());

export const isWaiting = () => waiting;
export const isShut = () => waiting || timer !== null;

export function setWaiting(value) {
  waiting = value;
  update();
}

export function screenChanged() {
  screens += 1;
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = null;
    update();
  }, READING_TIME);
  update();
}

/** The second click of a double click was aimed at the screen of the first, however slow it is. */
export function admitsClick(event) {
  if (event.detail <= 1) screenAtFirstClick = screens;
  return !isShut() && screenAtFirstClick === screens;
}
