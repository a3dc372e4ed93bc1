// The channel picker, and the banner that says whom you play. See bot/demo/live.py.

const channelPicker = document.getElementById("channel-picker");
const viewerPicker = document.getElementById("viewer-picker");
const banner = document.getElementById("practice-banner");
const fetchAsUsual = window.fetch.bind(window);

// simcord's page has no action for this. A switch to the same viewer makes it start afresh, and can carry the channel.
channelPicker.addEventListener("change", () => viewerPicker.dispatchEvent(new Event("change")));

window.fetch = (path, options) => {
  if (path !== "/api/action" || window.simcordPreview.pendingAction?.kind !== "viewer") return fetchAsUsual(path, options);
  // Until the switch is done, the page has no viewer with which to make another.
  channelPicker.disabled = true;
  const body = JSON.stringify({ ...JSON.parse(options.body), channel_id: channelPicker.value });
  return fetchAsUsual(path, { ...options, body });
};

addEventListener("practice-snapshot", ({ detail: { snapshot, headers } }) => {
  const text = decodeURIComponent(headers.get("X-Practice-Banner") ?? "");
  if (banner.textContent !== text) banner.textContent = text;
  // The bot opens a thread for a spar or duel when its channel is in use, so the list grows.
  const channels = JSON.parse(headers.get("X-Practice-Channels"));
  if (channels.length !== channelPicker.length) {
    channelPicker.replaceChildren(...channels.map(([id, name]) => new Option(name, id, false, id === snapshot.channelId)));
  }
  if (channelPicker.disabled) Object.assign(channelPicker, { value: snapshot.channelId, disabled: false });
});

// After a switch, simcord leaves these words up until its next poll ends, which for a long poll is much later.
const status = document.getElementById("action-status");
new MutationObserver(() => {
  if (banner.textContent && status.textContent === "Loading preview…") status.textContent = "";
}).observe(status, { childList: true });
