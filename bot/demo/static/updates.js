// Controls when simcord's page shows a new snapshot, and keeps its countdowns ticking. See bot/demo/live.py.

const fetchAsUsual = window.fetch.bind(window);
const CLICK_FOLLOWS_WITHIN = 300;
const LONGEST_PRESS = 2000;
let shown = null;
let pressedUntil = 0;
let clockOffset = null;

for (const [type, lasts] of [["pointerdown", LONGEST_PRESS], ["pointerup", CLICK_FOLLOWS_WITHIN], ["pointercancel", 0], ["click", 0]]) {
  addEventListener(type, () => { pressedUntil = performance.now() + lasts; }, true);
}

// True if a redraw would replace a button that is being pressed, close an open select, or scroll the command list.
function isInUse() {
  return performance.now() < pressedUntil
    || document.querySelector("#channel-timeline .preview-select.is-open") !== null
    || [...document.querySelectorAll(".command-popup, .command-popup *")].some((part) => part.scrollTop > 0);
}

// True while the page is blocked, waiting for the result of its own action.
function awaitsItsAction() {
  const { pendingAction, awaitingRevision } = window.simcordPreview;
  return pendingAction !== null || awaitingRevision !== null;
}

// A long poll: the server responds once it has a newer snapshot than the one shown, so changes appear at once.
async function poll(path, options) {
  const known = shown && !awaitsItsAction() ? { "X-Practice-Shown": shown.publishedRevision } : {};
  const response = await fetchAsUsual(path, { ...options, headers: { ...options.headers, ...known } });
  if (!response.ok) return response;
  // A slow response makes the server's clock seem behind, so keep the largest offset unless it jumps by over 2 s.
  const offset = response.headers.get("X-Practice-Now") * 1000 - performance.now();
  clockOffset = clockOffset === null || Math.abs(offset - clockOffset) > 2000 ? offset : Math.max(offset, clockOffset);
  const snapshot = await response.json();
  while (isInUse() && !awaitsItsAction() && !options.signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    // This snapshot will be stale when the select closes, so return the old one. Polling again also renews the lease.
    if (performance.now() >= pressedUntil && isInUse() && shown) return answer(response, shown);
  }
  if (!options.signal.aborted) {
    shown = snapshot;
    dispatchEvent(new CustomEvent("practice-snapshot", { detail: { snapshot, headers: response.headers } }));
  }
  return answer(response, snapshot);
}

// The body is already read, so no tap can arrive between the isInUse() check and the redraw.
function answer(response, snapshot) {
  return Object.assign(response, { json: async () => snapshot });
}

window.fetch = (path, options) => {
  if (path === "/api/action") dispatchEvent(new CustomEvent("practice-action", { detail: window.simcordPreview.pendingAction?.kind }));
  return path === "/api/state" ? poll(path, options) : fetchAsUsual(path, options);
};

// simcord renders a relative time only once, and does not mark it. Absolute times contain a colon or a year.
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
