// When simcord's page takes in a new snapshot of the channel, and the countdowns in it. See bot/demo/live.py.

const fetchAsUsual = window.fetch.bind(window);
const CLICK_FOLLOWS_WITHIN = 300;
const LONGEST_PRESS = 2000;
let shown = null;
let pressedUntil = 0;
let clockOffset = null;

for (const [type, lasts] of [["pointerdown", LONGEST_PRESS], ["pointerup", CLICK_FOLLOWS_WITHIN], ["pointercancel", 0], ["click", 0]]) {
  addEventListener(type, () => { pressedUntil = performance.now() + lasts; }, true);
}

// Drawing would replace the button under a finger, close an open select, or rewind the list of commands.
function isInUse() {
  return performance.now() < pressedUntil
    || document.querySelector("#channel-timeline .preview-select.is-open") !== null
    || [...document.querySelectorAll(".command-popup, .command-popup *")].some((part) => part.scrollTop > 0);
}

// The page is blocked until it has seen what its own action did.
function awaitsItsAction() {
  const { pendingAction, awaitingRevision } = window.simcordPreview;
  return pendingAction !== null || awaitingRevision !== null;
}

// The server holds a poll until there is something newer than what is shown, so a change appears at once.
async function poll(path, options) {
  const known = shown && !awaitsItsAction() ? { "X-Practice-Shown": shown.publishedRevision } : {};
  const response = await fetchAsUsual(path, { ...options, headers: { ...options.headers, ...known } });
  if (!response.ok) return response;
  // An answer that was slow to arrive makes the clock seem behind, so the furthest ahead is the best.
  const offset = response.headers.get("X-Practice-Now") * 1000 - performance.now();
  clockOffset = clockOffset === null || Math.abs(offset - clockOffset) > 2000 ? offset : Math.max(offset, clockOffset);
  const snapshot = await response.json();
  while (isInUse() && !awaitsItsAction() && !options.signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    // What was fetched is old by the time a select closes. Polling on also keeps the page's lease.
    if (performance.now() >= pressedUntil && isInUse() && shown) return answer(response, shown);
  }
  if (!options.signal.aborted) shown = snapshot;
  return answer(response, snapshot);
}

// With the body read already, no tap can come between the check above and the drawing.
function answer(response, snapshot) {
  return Object.assign(response, { json: async () => snapshot });
}

window.fetch = (path, options) => {
  if (path === "/api/action") dispatchEvent(new CustomEvent("practice-action", { detail: window.simcordPreview.pendingAction?.kind }));
  return path === "/api/state" ? poll(path, options) : fetchAsUsual(path, options);
};

// simcord words a relative time once, and does not mark it as one. Every other style has a colon or a year.
const IS_ABSOLUTE = /:|\d{4}/;
const UNITS = [["week", 604800], ["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
const wording = new Intl.RelativeTimeFormat("en-US", { numeric: "auto" });

function countDown() {
  if (clockOffset === null) return;
  for (const time of document.querySelectorAll("time.discord-timestamp[datetime]")) {
    if (IS_ABSOLUTE.test(time.textContent)) continue;
    const seconds = (Date.parse(time.dateTime) - performance.now() - clockOffset) / 1000;
    const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? UNITS.at(-1);
    const text = wording.format(Math.round(seconds / length), unit);
    time.setAttribute("aria-live", "off");
    if (time.textContent !== text) time.textContent = text;
  }
}

setInterval(countDown, 200);
new MutationObserver(countDown).observe(document.getElementById("channel-message-list"), { childList: true, subtree: true });
