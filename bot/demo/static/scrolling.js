// Keeps the end of the channel in view, until the user scrolls away from it. An action or scrolling down resumes this.
// Until the user does anything, the page shows the start of the channel instead, if that leaves a button in view.

const timeline = document.getElementById("channel-timeline");
const NEAR_THE_END = 8;
const MARGIN = 4;
const SCROLL_FOLLOWS_WITHIN = 500;
const RESUMING = ["click", "select", "modal_submit", "run_command", "send_message", "viewer"];
let untouched = true;
let following = true;
let userScrollsUntil = 0;
let dragging = false;

const distanceToTheEnd = () => timeline.scrollHeight - timeline.clientHeight - timeline.scrollTop;
const userIsScrolling = () => dragging || performance.now() < userScrollsUntil;
const noteScrolling = () => { userScrollsUntil = performance.now() + SCROLL_FOLLOWS_WITHIN; };

// The scroll position that shows the first message, or at least its text, and a button. Null if there is none.
function startWithAButton() {
  const button = timeline.querySelector(".channel-message:last-child .component-button")?.getBoundingClientRect();
  const top = [".channel-message", ".message-content"]
    .map((start) => timeline.querySelector(start)?.getBoundingClientRect().top - MARGIN)
    .find((top) => button?.bottom - top <= timeline.clientHeight);
  return top === undefined ? null : timeline.scrollTop + top - timeline.getBoundingClientRect().top;
}

function follow() {
  if (following && !userIsScrolling()) timeline.scrollTop = (untouched ? startWithAButton() : null) ?? timeline.scrollHeight;
}

for (const type of ["wheel", "touchmove", "keydown"]) addEventListener(type, () => { untouched = false; }, { passive: true });

// simcord also scrolls, as does the browser when a message is deleted. Only the user's own input stops auto-scroll.
timeline.addEventListener("wheel", (event) => { if (event.deltaY < 0) noteScrolling(); }, { passive: true });
timeline.addEventListener("touchmove", noteScrolling, { passive: true });
timeline.addEventListener("pointerdown", (event) => {
  dragging = event.target === timeline;
  untouched &&= !dragging;
});
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => { dragging = false; });
addEventListener("keydown", (event) => {
  if (["ArrowUp", "PageUp", "Home", "Tab"].includes(event.key) && !event.target.closest("form, .preview-select")) noteScrolling();
});

let lastTop = 0;
timeline.addEventListener("scroll", () => {
  if (userIsScrolling() && timeline.scrollTop < lastTop && distanceToTheEnd() > NEAR_THE_END) following = false;
  else if (distanceToTheEnd() <= NEAR_THE_END) following = true;
  lastTop = timeline.scrollTop;
  follow();
});

addEventListener("practice-action", ({ detail: kind }) => {
  if (RESUMING.includes(kind)) [following, untouched, userScrollsUntil] = [true, false, 0];
  else if (kind === "focus" || kind === "history") following = false;
});

const sizes = new ResizeObserver(follow);
sizes.observe(timeline);
sizes.observe(document.getElementById("channel-message-list"));
// Catches up with content that was added while the user was touching the channel.
setInterval(follow, SCROLL_FOLLOWS_WITHIN);
