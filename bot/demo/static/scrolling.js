// Keeps the end of the channel in view, until the user scrolls away from it. An action or scrolling down resumes this.

const timeline = document.getElementById("channel-timeline");
const NEAR_THE_END = 8;
const SCROLL_FOLLOWS_WITHIN = 500;
const RESUMING = ["click", "select", "modal_submit", "run_command", "send_message", "viewer"];
let following = true;
let userScrollsUntil = 0;
let dragging = false;

const distanceToTheEnd = () => timeline.scrollHeight - timeline.clientHeight - timeline.scrollTop;
const userIsScrolling = () => dragging || performance.now() < userScrollsUntil;
const noteScrolling = () => { userScrollsUntil = performance.now() + SCROLL_FOLLOWS_WITHIN; };

function follow() {
  if (following && !userIsScrolling()) timeline.scrollTop = timeline.scrollHeight;
}

// simcord also scrolls, as does the browser when a message is deleted. Only the user's own input stops auto-scroll.
timeline.addEventListener("wheel", (event) => { if (event.deltaY < 0) noteScrolling(); }, { passive: true });
timeline.addEventListener("touchmove", noteScrolling, { passive: true });
timeline.addEventListener("pointerdown", (event) => { dragging = event.target === timeline; });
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
  if (RESUMING.includes(kind)) [following, userScrollsUntil] = [true, 0];
  else if (kind === "focus" || kind === "history") following = false;
});

const sizes = new ResizeObserver(follow);
sizes.observe(timeline);
sizes.observe(document.getElementById("channel-message-list"));
// Catches up with content that was added while the user was touching the channel.
setInterval(follow, SCROLL_FOLLOWS_WITHIN);
