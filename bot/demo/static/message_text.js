// What Discord does with a message's text, and simcord does not.

const messages = document.getElementById("channel-message-list");
const composer = document.getElementById("channel-composer");
const input = document.getElementById("channel-composer-input");
const BLOCKS = "p, blockquote, ul, ol, li, h1, h2, h3, small";

// Puts "(edited)" after the last word of the content.
function placeEditedMarks() {
  for (const mark of messages.querySelectorAll(".message-header .message-edited, .channel-message > .message-edited-compact")) {
    let end = mark.closest(".channel-message").querySelector(":scope > .message-content");
    if (!end) continue;
    while (end.lastChild?.matches?.(BLOCKS)) end = end.lastChild;
    mark.textContent = " (edited)";
    end.append(mark);
  }
}

new MutationObserver(placeEditedMarks).observe(messages, { childList: true, subtree: true });

// A tap on a command's mention starts that command, in place of any that is being typed.
messages.addEventListener("click", ({ target }) => {
  const command = target.closest(".mention")?.textContent;
  if (!command?.startsWith("/")) return;
  composer.querySelector(".command-context-close")?.click();
  input.value = command;
  input.focus();
  input.dispatchEvent(new Event("input", { bubbles: true }));
  const titles = [...composer.querySelectorAll(".command-entry-title strong")];
  titles.find((title) => title.textContent === command)?.click();
});
