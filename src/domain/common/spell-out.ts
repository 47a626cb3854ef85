// Control characters, and those that turn the direction of writing, could make text read as something else.
const UNSEEN = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Writes each as `\u001b` and the like, which is JSON's escape too. Line feeds and tabs stay. */
export function spellOutUnseen(text: string): string {
  return text.replace(UNSEEN, (unseen) => `\\u${unseen.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
