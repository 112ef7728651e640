// The same keys on every keyboard layout.

// A French keyboard types & on its 1 key, and has M elsewhere. A Korean one types ㄹ on its F key.
// So a digit goes by its place, and a letter by its place only if it is not a Latin one.
export function keyName({ key, code }) {
  if (/^(Enter|Escape|Backspace|Arrow\w+|Page\w+)$/.test(key)) return key;
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  if (digit) return digit[1];
  return /^[ -~]$/.test(key) ? key : code.replace(/^Key/, "");
}

// While a syllable is being composed, Enter only ends it.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
