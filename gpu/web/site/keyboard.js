// A phone shows its keyboard only for a field of the page. So while one of the game's own fields is in use, an unseen one has
// the focus, and whatever changes in that is typed into the game.

/** The field starts with this, so that there is something for Backspace to delete. */
const PADDING = " ".repeat(64);
const KEYS = ["Enter", "Escape", "Tab", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];

export function offerKeyboard(signal) {
  const [field, canvas] = ["keyboard", "game"].map(id => document.getElementById(id));
  let isWanted = false;
  let before;
  function clear() {
    field.value = before = PADDING;
    field.setSelectionRange(PADDING.length, PADDING.length);
  }
  function follow() {
    if (isWanted && document.activeElement !== field) {
      clear();
      field.focus({ preventScroll: true });
    } else if (!isWanted && document.activeElement === field) {
      canvas.focus();
    }
  }
  globalThis.boroughWantsText = wantsText => {
    if (isWanted === wantsText) return;
    isWanted = wantsText;
    // Not within the game's own frame, which the events of a change of focus would enter a second time.
    setTimeout(follow);
  };
  // A touch gives the canvas the focus back, and iOS opens its keyboard only within a touch.
  canvas.addEventListener("touchend", follow);
  // The game has not lost the player's attention.
  addEventListener("blur", event => event.relatedTarget === field && event.stopImmediatePropagation(), true);

  // A phone's keyboard replaces whole words as it guesses them, and reports no keys for that.
  field.addEventListener("input", event => {
    const [old, now] = [[...before], [...field.value]];
    let same = 0;
    while (same < old.length && old[same] === now[same]) same++;
    old.slice(same).forEach(() => signal("key", "Backspace"));
    if (same < now.length) signal("type", now.slice(same).join(""));
    before = field.value;
    if (!event.isComposing && now.length < PADDING.length / 2) clear();
  });
  field.addEventListener("keydown", event => {
    if (event.isComposing || !KEYS.includes(event.key)) return;
    event.preventDefault();
    signal("key", event.key);
    clear();
  });
}
